"""`rulesrun tune`, and sweeps of cells, in a game whose odds follow from two dice."""

import json

import pytest

import rulesrun
from rulesrun.cli.main import main

# P1 rolls 1 to 6 and has an Axe; P2 rolls, and has a Bow, a start and a bonus.
RULES = """\
players 2
option start = 0, from 0 to 90
option bonus = 0
cards Arms
  | name     | value |
  | Big Axe  | 5     |
  | Bow      | 2     |
each player has zone hand: face up, starts with 1 "Big Axe" for P1, starts with 1 Bow for P2
each player has counter luck = 0
play
  each player in turn: add a random number in (1 to 6) to my luck
  add start + bonus to P2's luck
score: my luck + the total value of my hand
winner: highest score
"""
GOAL = """
test "The first player is a slight favourite"
  expect P1 wins 60% to 70% of 400 games
"""


@pytest.fixture
def tune(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, rules=RULES, is_json=True):
        (tmp_path / "game.rules").write_text(rules)
        flags = ["--bot", "random", "--jobs", "1"] * (rules == RULES) + ["--json"] * is_json
        status = main(["tune", "game.rules", *words, *flags])
        out, err = capsys.readouterr()
        return status, json.loads(out) if is_json and out else out + err

    return run


def changes(found):
    return {name: change["to"] for name, change in found["best"]["changes"].items()}


def test_it_finds_the_fair_value_and_writes_it_as_a_variant(tune, tmp_path):
    (tmp_path / "out").mkdir()
    status, found = tune("--vary", "start=0..5", "-o", "out/fair.rules")
    assert (status, changes(found), found["best"]["is_confirmed"]) == (0, {"start": "3"}, True)
    assert rulesrun.load("out/fair.rules").options == {"start": 3, "bonus": 0}
    assert tune("--vary", "start=2..3", "-o", "out/fair.rules")[0] == 0


def test_a_cell_is_varied_and_the_smallest_change_wins(tune):
    _, found = tune("--vary", "start=0..2", "--vary", "big axe.value=0..9", "-o", "fair.rules")
    assert changes(found) == {"Big Axe.value": "2"}
    assert rulesrun.load("fair.rules").rules.faces[0].attributes == {"value": 2}


def test_it_says_when_nothing_in_range_will_do(tune, tmp_path):
    status, said = tune("--vary", "start=0..2", "-o", "fair.rules", is_json=False)
    assert status == 1
    assert "Nothing in these ranges will do" in said
    assert "The nearest is start=2" in said
    assert not (tmp_path / "fair.rules").exists()


def test_a_game_that_is_fair_is_left_alone(tune):
    _, found = tune("--vary", "start=0..5", "--set", "bonus=3", "-o", "fair.rules")
    assert changes(found) == {}
    assert rulesrun.load("fair.rules").options == {"start": 0, "bonus": 3}


def test_balance_tests_are_the_goals(tune):
    """A lead of 1 wins 21 of 36 rolls and ties 5, which is 65%."""
    _, found = tune("--vary", "start=0..5", "-o", "tuned.rules", rules=RULES + GOAL)
    assert changes(found) == {"start": "2"}
    assert main(["test", "tuned.rules", "--games", "0"]) == 0


def test_a_large_grid_goes_to_the_optimiser(tune):
    rules = RULES + GOAL.replace("60% to 70% of 400", "0% to 1% of 20")
    _, found = tune("--vary", "start=0..90", "--vary", "bonus=0..9", rules=rules)
    assert not found["is_exhaustive"]
    assert len(found["tried"]) < 60
    # P1 can't win or tie once P2 is 6 ahead, and seldom at 5. That is least far along `start`.
    assert changes(found) in ({"start": "8"}, {"start": "9"})


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--vary", "strat=0..5"], "`start`"),
        (["--vary", "Bow.valu=0..5"], "`Bow.value`"),
        (["--vary", "start=0..99"], "goes from 0 to 90"),
        (["--vary", "start=0..5", "-o", "game.rules"], "won't write over"),
        (["--vary", "start=0..5", "-o", "fair.txt"], "not the name of a rules file"),
        (["--vary", "start=0..5", "--goal", "short"], "No balance test"),
    ],
)
def test_a_wrong_call_is_explained(tune, words, said):
    status, text = tune(*words, is_json=False)
    assert (status, said in text) == (2, True)


def test_a_sweep_of_cells_ends_in_one_table(tmp_path, capsys):
    (tmp_path / "game.rules").write_text(RULES)
    sweeps = ["--sweep", "Bow.value=2,20", "--sweep", "start=0,3"]
    assert main(["compare", str(tmp_path / "game.rules"), *sweeps, "--games", "100"]) == 0
    rows = capsys.readouterr().out.partition("Side by side")[2].splitlines()[2:6]
    assert [row.split("  ")[1] for row in rows] == [
        f"Bow.value={value}, start={start}" for value in (2, 20) for start in (0, 3)
    ]
    assert ["P2: 100" in row for row in rows] == [False, False, True, True], rows
