"""The welcome screen and `new`."""

import os
import re
from pathlib import Path

import pytest
from at_terminal import run

import rulesrun
from rulesrun.check.sources import bundled_games
from rulesrun.cli.commands import COMMANDS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_welcome_lists_the_games_and_help_the_commands(capsys):
    status, out, _ = run(capsys)
    assert status == 0 and all(f"\n  {game} " in out for game in bundled_games())
    assert "100% Beef Showdown, for 2 to 4" in out
    out = run(capsys, "--help")[1]
    assert all(f"\n  {command} " in out for command in COMMANDS)
    assert "--seats" in run(capsys, "help", "play")[1]
    assert re.fullmatch(r"rulesrun \d+\.\d+\S*\n", run(capsys, "--version")[1])


def test_a_new_game_is_tidy_and_passes_its_tests(capsys):
    assert run(capsys, "new", "games/gem-rush")[0] == 0
    assert rulesrun.load("games/gem-rush.rules").title == "Gem Rush"
    assert run(capsys, "check", "games/gem-rush.rules")[::2] == (0, "")
    assert run(capsys, "test", "games/gem-rush.rules", "--games", 3)[0] == 0
    assert run(capsys, "fmt", "--check", *Path("games").iterdir())[0] == 0


@pytest.mark.parametrize("base", bundled_games())
def test_a_variant_loads_and_so_does_its_example(capsys, base):
    assert run(capsys, "new", "mine", "--from", base)[0] == 0
    path = Path("mine.rules")
    before = rulesrun.load(path).rules.card_count
    text = re.sub(r"(?m)^# (?=change| )", "", path.read_text(encoding="utf-8"))
    assert rulesrun.load(path, texts={"mine.rules": text}).rules.card_count == before + 1


def test_a_variant_of_a_file_in_another_folder(capsys):
    run(capsys, "new", "a/base")
    assert run(capsys, "new", "b/é {x}", "--from", "a/base.rules")[0] == 0
    assert rulesrun.load("b/é {x}.rules").title == "É {x}"
    assert run(capsys, "test", "b/é {x}.rules", "--games", 1)[0] == 0


@pytest.mark.parametrize("taken", ["mine.rules", "mine.test.rules"])
def test_new_overwrites_nothing(capsys, taken):
    Path(taken).write_text("my work")
    assert run(capsys, "new", "mine")[0] == 2
    assert os.listdir() == [taken] and Path(taken).read_text() == "my work"


@pytest.mark.parametrize("words", [[""], ["a.test"], ["a\nb"], ["a", "--from", "nothing"]])
def test_a_bad_call_writes_nothing(capsys, words):
    assert run(capsys, "new", *words)[0] == 2
    assert os.listdir() == []
