"""Past a limit comes a clear refusal. tests/benchmarks/refusals.py times the same files."""

import os
import re
from pathlib import Path

import pytest
from oversized import CASES, play
from tiny_games import labels, tiny

import rulesrun
from rulesrun.syntax import limits


def refusal(texts, path="game.rules"):
    with pytest.raises(rulesrun.RulesError) as caught:
        rulesrun.load(path, texts=texts).new_state(1, record=True)
    return caught.value


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit(name):
    texts, words = CASES[name]
    error = refusal(texts)
    assert words in error.diagnostics[0].message
    assert error.diagnostics[0].hint


# A limit's row in the manual has the words of its name, unless it starts as given here.
ROWS = {
    "FILES": "Files",
    "LINES": "Lines",
    "BLOCK_DEPTH": "Blocks",
    "BRANCHES": "`otherwise if`",
    "EXPRESSION_DEPTH": "Depth of a value",
    "CARDS": "Cards",
    "TOKENS": "Created copies",
    "NUMBER": "Size of a number",
    "LIST_LENGTH": "Numbers in a range",
    "BUDGET_IN_RULES": "A bot's budget",
    "DECISIONS": "Decisions",
}


@pytest.mark.parametrize("name", [name for name in dir(limits) if name.isupper()])
def test_the_manual_states_each_limit(name):
    manual = (Path(__file__).parent.parent / "docs" / "limits.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (.+) \| ([0-9,]+) \|$", manual)
    words = name.lower().split("_")
    stated = [
        figure
        for what, figure in rows
        if (what.startswith(ROWS[name]) if name in ROWS else all(w in what.lower() for w in words))
    ]
    assert stated[:1] == [f"{getattr(limits, name):,}"]


@pytest.mark.parametrize("line", ['use "secret.txt"', 'cards More from "secret.txt"'])
def test_only_rules_and_card_tables_are_read(tmp_path, line):
    (tmp_path / "secret.txt").write_text("name\nswordfish\n")
    (tmp_path / "game.rules").write_text(line)
    assert "swordfish" not in str(refusal({}, tmp_path / "game.rules"))


@pytest.mark.skipif(os.name == "nt", reason="links and pipes need privileges on Windows")
def test_a_link_or_a_pipe_is_not_a_way_round(tmp_path):
    (tmp_path / "secret.txt").write_text("swordfish\n")
    (tmp_path / "link.rules").symlink_to(tmp_path / "secret.txt")
    os.mkfifo(tmp_path / "pipe.rules")
    for name, words in [("link", "another kind of file"), ("pipe", "can't find")]:
        (tmp_path / "game.rules").write_text(f'use "{name}"')
        message = str(refusal({}, tmp_path / "game.rules"))
        assert words in message
        assert "swordfish" not in message


@pytest.mark.parametrize("code", ["\x1b[2J", "\x9b2J", "\x07", "\u202e"])
def test_escape_codes_never_reach_a_terminal(code):
    message = str(refusal(play(f'say "Hello{code}"')))
    assert "game.rules:10" in message
    assert code not in message


def test_names_and_texts_never_become_code():
    trap = "x'); raise SystemExit #"
    texts = play(f'set "{trap}" to 3', f'say "{trap} {{pot}}"', more=f'counter "{trap}" = 0\n')
    state = rulesrun.load("game.rules", texts=texts).new_state(1, record=True)
    assert [event["text"].lower() for event in state.events(0)] == [
        f"{trap}: 3.".lower(),
        f"{trap} 0".lower(),
    ]


def test_the_most_branches_still_play():
    branches = (f"otherwise if pot is {n}: as P1: choose x from 1 to {n}" for n in range(1, 101))
    texts = play("set pot to 100", "if pot is 0: do nothing", *branches)
    assert len(rulesrun.load("game.rules", texts=texts).new_state(1).legal_moves()) == 100


ONE_WAVE = "play\n  as P1: Wave\naction Wave: add 1 to pot\n"


def test_hundreds_of_reactions_can_answer_one_action():
    reactions = (f"reaction Foil{n}\n  to Wave\n  cancel it\n" for n in range(200))
    state = tiny(ONE_WAVE + "".join(reactions)).new_state(1)
    assert {*labels(state)} == {"Decline", *(f"Foil{n}" for n in range(200))}


def test_an_endless_chain_of_reactions_names_its_limit():
    state = tiny(f"{ONE_WAVE}reaction Echo\n  to Wave or Echo\n  add 1 to pot").new_state(1)
    with pytest.raises(rulesrun.RulesError, match="limit of 500 reactions"):
        for _ in range(510):
            state.apply(state.move_named("Echo"))


def test_a_game_goes_on_when_its_record_is_full(monkeypatch):
    monkeypatch.setattr(limits, "EVENTS", 50)
    state = tiny("play\n  repeat 80 times: add 1 to P2's coins").new_state(1, record=True)
    assert [*state.winners] == [1] and len(state.log) <= 52
    assert state.events(0)[-1]["text"].startswith("The rest goes untold")
