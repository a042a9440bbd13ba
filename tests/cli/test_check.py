import json

import pytest

import rulesrun
from rulesrun.cli.main import main

SOUND = "players 2\nplay\n  do nothing\nwinners: everyone\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sound.rules").write_text(SOUND)
    (tmp_path / "spare.rules").write_text(SOUND + "counter pot = 0\n")
    (tmp_path / "wrong.rules").write_text(SOUND + "define x = pott\n")
    return tmp_path


@pytest.mark.parametrize(
    ("words", "status", "summary"),
    [
        ("sound.rules", 0, "sound.rules: no mistakes"),
        ("spare.rules", 0, "spare.rules: 1 warning"),
        ("--strict spare.rules", 1, "spare.rules: 1 warning"),
        (".", 1, "wrong.rules: 1 mistake"),
        ("missing.rules", 2, ""),
        ("sound.rules --players 9", 2, ""),
    ],
)
def test_exit_status(capsys, words, status, summary):
    assert main(["check", *words.split()]) == status
    assert summary in capsys.readouterr().out


def test_json(capsys):
    assert main(["check", "--json", "wrong.rules"]) == 1
    (finding,) = json.loads(capsys.readouterr().out)
    assert (finding["file"], finding["line"], finding["column"]) == ("wrong.rules", 5, 12)


def test_a_mistyped_command_gets_a_suggestion(capsys):
    assert main(["chek", "sound.rules"]) == 2
    assert "Did you mean `check`?" in capsys.readouterr().err


def test_a_copy_does_not_hide_the_bundled_game(folder):
    (folder / "beef.rules").write_text(SOUND)
    assert rulesrun.load("beef").title == "100% Beef Showdown"
    assert rulesrun.load("beef.rules").title == "beef"
    assert rulesrun.load("sound").title == "sound"


@pytest.mark.parametrize(
    "words",
    [
        "bear.rules",
        "print bear.rules",
        "simulate bear.rules --games 2 --jobs 1",
        "compare bear.rules cub.rules --games 2 --jobs 1",
    ],
)
def test_a_guessed_encoding_is_noted_once_by_whatever_uses_the_file(capsys, folder, words):
    (folder / "bear.rules").write_bytes('extends "kuhn"\ngame "Bär"\n'.encode("mac_roman"))
    (folder / "cub.rules").write_text('extends "bear"\n', encoding="utf-8")
    assert main(words.split()) == 0
    assert capsys.readouterr().err.count("Check that `BŠr` is what you typed") == 1
