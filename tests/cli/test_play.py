import json
import os
import shlex
import subprocess
import sys

import pytest
from at_terminal import BROKEN, DUEL, run

import rulesrun
from rulesrun.check.sources import bundled_games
from rulesrun.syntax import limits


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.rules").write_text(DUEL, encoding="utf-8")


def test_the_same_seed_gives_the_same_bytes_without_importing_rich():
    code = (
        "import sys; from rulesrun.cli.main import main; main(); assert 'rich' not in sys.modules"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", code, "churrascaria", "--seed", "4"],
            env=os.environ | {"PYTHONHASHSEED": salt, "LC_ALL": locale},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        ).stdout
        for salt, locale in [("1", "C"), ("2", "C.UTF-8")]
    }
    assert len(outputs) == 1
    assert b"seed 4" in outputs.pop()


def test_an_onlooker_is_told_no_hidden_card(capsys):
    assert "P1 and P2 each get 2 cards" in run(capsys, "duel")[1]
    assert "P1 draws Ruby and Amber" in run(capsys, "duel", "--show-all")[1]


def test_json_lines_open_with_the_settings_and_close_with_the_result(capsys):
    status, out, err = run(
        capsys, "beef", "--json", "--seats", "random,random", "--set", "rounds=1"
    )
    first, *events, last = map(json.loads, out.splitlines())
    assert (status, err) == (0, "")
    assert (first["kind"], first["players"], first["options"]) == ("start", 2, {"rounds": 1})
    assert sum(event["text"] == "Showdown" for event in events) == 1
    assert last["kind"] == "end" and last["scores"][last["winners"][0]] == max(last["scores"])


@pytest.mark.parametrize("game", bundled_games())
def test_every_bundled_game_can_be_drawn_and_answered(capsys, game):
    typed = "table\ncards\n" + "1\n" * 6 + "undo\nlog\n"
    seats = "you,random" if max(rulesrun.load(game).player_counts) > 1 else "you"
    status, out, err = run(capsys, game, "--seed", 1, "--seats", seats, typed=typed)
    assert (status, err) == (0, "")
    assert "P1> " in out and "\ufffd" not in out


def test_a_game_that_never_ends_is_reported_unfinished(capsys, tmp_path):
    rules = "players 2\nplay\n  take turns\n    choose a number from 1 to 2\nwinners: everyone\n"
    (tmp_path / "endless.rules").write_text(rules)
    out = run(capsys, "endless")[1]
    assert out.count(" chooses ") == limits.DECISIONS
    assert f"unfinished: it was stopped after {limits.DECISIONS:,} decisions" in out
    last = json.loads(run(capsys, "endless", "--json")[1].splitlines()[-1])
    assert (last["is_unfinished"], last["winners"]) == (True, [])


@pytest.mark.parametrize("rules", [BROKEN, DUEL.replace("move 2 cards", "move 3 cards")])
def test_a_mistake_in_play_comes_with_the_command_that_repeats_it(capsys, tmp_path, rules):
    (tmp_path / "my game.rules").write_text(rules, encoding="utf-8")
    first = run(capsys, "my game.rules")
    assert first[0] == 1 and "my game.rules:" in first[2]
    assert run(capsys, *shlex.split(first[2].partition("To repeat it: rulesrun")[2])) == first


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("duel --seats smrt", "Did you mean `smart`?"),
        ("duel --seats you,random,random", "names 3 seats"),
        ("duel --seats you --json", "between bots"),
        ("duel --save duel.rules", "not a saved game"),
        ("duel --save nowhere/game.json", "can't save"),
        ("simulat", "Did you mean `simulate`?"),
    ],
)
def test_a_bad_call_is_refused_before_play(capsys, words, message):
    status, out, err = run(capsys, *words.split())
    assert (status, out) == (2, "") and message in err
