import csv
import json
from pathlib import Path

import pytest
from at_terminal import DUEL, run

REFERENCE = Path(__file__).parent.parent / "data" / "beef-hands.csv"
TWO_TABLES = DUEL + "".join(
    f"combos {table}\n  | name | worth | needs |\n  | {row} |\n"
    for table, row in [("Pairs", "Twins | 3 | 2 Pebble"), ("Singles", "Red | 7 | Ruby")]
)


def test_every_hand_of_beef_agrees_with_the_reference(capsys):
    with REFERENCE.open() as file:
        rows = list(csv.DictReader(file))
    expected = [(sorted(r["cards"].split()), int(r["value"]), int(r["ways"])) for r in rows]
    found = json.loads(run(capsys, "combos", "beef", "--size", 5, "--json")[1])
    assert len(found) == 121
    assert sorted((sorted(h["cards"]), h["value"], h["ways"]) for h in found) == sorted(expected)
    assert all(list(hand) == ["cards", "value", "ways", "combos"] for hand in found)


@pytest.mark.parametrize(
    "cards",
    [
        "Fillet Bone Sirloin Sirloin Rib",
        "fillet, bone, 2 sirloin, rib",
        "Rib Sirloin x2 Bone Fillet",
    ],
)
def test_one_hand_is_explained(capsys, cards):
    assert run(capsys, "combos", "beef", *cards.split())[1].startswith(
        "T-Bone 6 + Rib Chop 2 = 8\n"
    )


def test_one_hand_as_json(capsys):
    hand = json.loads(run(capsys, "combos", "beef", "Rib", "Bone", "Fillet", "--json")[1])
    assert (hand["value"], hand["combos"]) == (2, ["Rib Chop"])


def test_the_odds_of_beef(capsys):
    # 34 choose 5.
    assert (
        "121 different hands, dealt in 278,256 ways" in run(capsys, "combos", "beef", "--size=5")[1]
    )


def test_the_odds_of_completing_a_flush(capsys):
    out = run(capsys, "combos", "five-card-draw", "2h", "5h", "9h", "Kh", "--size", 5)[1]
    assert ["Flush", "9", "18.75%"] in [line.split() for line in out.splitlines()]


def test_too_many_hands_are_estimated(capsys, monkeypatch):
    monkeypatch.setattr("rulesrun.terminal.combos_report.SAMPLE", 2000)
    out = run(capsys, "combos", "five-card-draw", "--size", 5)[1]
    assert "2,598,960 different hands, so these are estimates" in out
    pair = next(line for line in out.splitlines() if "One Pair" in line)
    assert float(pair.split()[-1].rstrip("%")) == pytest.approx(42.26, abs=3)


def test_a_game_with_two_tables(capsys, tmp_path):
    path = tmp_path / "two.rules"
    path.write_text(TWO_TABLES, encoding="utf-8")
    out = run(capsys, "combos", path, "Ruby", "2", "Pebble")[1]
    assert "Pairs: Twins 3" in out and "Singles: Red 7" in out
    assert "`--table`: Pairs, Singles" in run(capsys, "combos", path, "--size", 2)[2]
    best = json.loads(run(capsys, "combos", path, "--size=2", "--table=pairs", "--json")[1])[0]
    assert best == {"cards": ["Pebble", "Pebble"], "value": 3, "ways": 1, "combos": ["Twins"]}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("beef Filet", "Did you mean `Fillet`?"),
        ("beef 4 Chateaubriand", "only 3"),
        ("beef --size 35", "only 34 cards"),
        ("beef Rib Rib --size 1", "can't hold"),
        ("beef --table Manu", "Did you mean `Menu`?"),
        ("churrascaria", "has no combos"),
        ("five-card-draw --size 7 --json", "too many"),
    ],
)
def test_refusals(capsys, words, message):
    status, out, err = run(capsys, "combos", *words.split())
    assert (status, out) == (2, "") and message in err
