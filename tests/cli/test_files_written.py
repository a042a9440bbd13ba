"""Every command leaves the last good file whole, and writes over nobody's work."""

import errno
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest
from at_terminal import DUEL, run

from rulesrun import writing
from rulesrun.api import saved
from rulesrun.lab.study import Study

SIMULATE = ("simulate", "kuhn", "--games", 4, "--jobs", 1)
WRITERS = {
    "g.csv": (*SIMULATE, "--csv", "g.csv"),
    "r.html": (*SIMULATE, "--report", "r.html"),
    "c.html": ("print", "kuhn", "--out", "c.html"),
    "g.json": ("kuhn", "--seed", 1, "--save", "g.json"),
    "duel.rules": ("fmt", "duel.rules"),
}
PEOPLE = ("duel.rules", "--seats", "you,you", "--show-all", "--save", "g.json")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr("platformdirs.user_state_dir", lambda *_, **__: str(tmp_path))
    monkeypatch.setattr(writing, "_PAUSES", (0, 0, 0))
    Path("duel.rules").write_text(DUEL.replace("players 2", "players   2"), "utf-8")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def fail(monkeypatch, name, number, when=lambda call: True):
    """Makes those calls of `os.name` fail, counting from 1."""
    real, calls = getattr(os, name), []

    def failing(*arguments):
        calls.append(arguments)
        if when(len(calls)):
            raise OSError(number, os.strerror(number))
        return real(*arguments)

    monkeypatch.setattr(os, name, failing)


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_the_last_good_file(capsys, monkeypatch, name):
    if not Path(name).exists():
        assert run(capsys, *WRITERS[name])[0] == 0
    before = files()
    fail(monkeypatch, "fsync", errno.ENOSPC)
    status, out, err = run(capsys, *WRITERS[name])
    assert status and os.strerror(errno.ENOSPC) in err
    assert files() == before
    assert ("By seat" in out) == ("simulate" in WRITERS[name])


def test_a_new_game_gets_both_its_files_or_neither(capsys, monkeypatch):
    fail(monkeypatch, "fsync", errno.ENOSPC, lambda call: call == 2)
    assert run(capsys, "new", "mine")[0] == 2
    assert list(files()) == ["duel.rules"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_briefly_locked_file_is_waited_for(capsys, monkeypatch, name):
    before = files().get(name)
    fail(monkeypatch, "replace", errno.EACCES, lambda call: call <= 2)
    status, _, err = run(capsys, *WRITERS[name])
    assert status == 0 and "can't" not in err
    assert files()[name] != before


def test_a_run_that_never_starts_leaves_the_last_files(capsys, monkeypatch):
    outputs = ("--csv", "g.csv", "--report", "r.html")
    run(capsys, *SIMULATE, *outputs)
    before, real = files(), Study.run
    assert run(capsys, "simulate", "kuhn", *outputs, "--scheduler", "nonsense://")[0] == 2
    monkeypatch.setattr(Study, "run", lambda study, *rest: (study.stop.set(), real(study, *rest)))
    assert run(capsys, *SIMULATE, *outputs)[0] == 130
    assert files() == before


@pytest.mark.parametrize("flag", ["--csv", "--report"])
@pytest.mark.parametrize(
    "content",
    [
        b"name,count\nWool,6\n",
        b"Karte;Anzahl\rWolle;6",
        b"game,name\nCaravan,Wool\n",
        "name\tcount\nWool\t6\n".encode("utf-16"),
        b"PK\x03\x04\x14\x00",
        b'{"format": "rulesrun saved game"}',
    ],
)
def test_an_output_never_replaces_a_card_list_or_a_saved_game(capsys, flag, content):
    Path("goods.csv").write_bytes(content)
    status, _, err = run(capsys, *SIMULATE, flag, "goods.csv")
    assert status == 2 and "won't write over" in err
    assert Path("goods.csv").read_bytes() == content


def test_an_earlier_output_is_replaced_even_after_a_spreadsheet_saved_it(capsys):
    Path("g.csv").write_bytes(b'"game";"seed";"status";"winners"\r\n"kuhn";0;"finished";"P1"\r\n')
    for _ in range(2):
        assert run(capsys, *SIMULATE, "--csv", "g.csv", "--report", "r.html")[0] == 0
    assert files()["g.csv"].startswith(b"\xef\xbb\xbfgame,seed,")
    assert (files()["g.csv"].count(b"\r\n"), files()["g.csv"].count(b"\xef\xbb\xbf")) == (5, 1)


@posix_only
def test_links_permissions_and_pipes_are_respected():
    writing.write_file("real", b"old", is_private=True)
    os.symlink("real", "link")
    writing.write_file("link", b"new")
    assert Path("link").is_symlink() and Path("real").read_bytes() == b"new"
    assert stat.S_IMODE(os.stat("real").st_mode) == 0o600
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    writing.write_file("pipe", b"rows")
    assert os.read(reader, 9) == b"rows"
    os.close(reader)


def moves(path):
    return [label for _, label in saved.load(path).match.moves]


def test_a_new_game_keeps_each_one_that_was_saved_under_its_name(capsys):
    for answer in ("Ruby", "Amber"):
        run(capsys, *PEOPLE, typed=answer)
    assert "kept in g.previous-2.json" in run(capsys, *PEOPLE)[2]
    run(capsys, "kuhn", "--save", "g.json")
    assert (moves("g.previous.json"), moves("g.previous-2.json")) == (["Ruby"], ["Amber"])
    assert not Path("g.previous-3.json").exists()


def test_resuming_and_undoing_keep_no_copy_but_saving_over_another_game_does(capsys):
    run(capsys, *PEOPLE, typed="Ruby")
    shutil.copy("g.json", "other.json")
    run(capsys, "replay", "g.json", "--resume", "--show-all", typed="undo\nAmber\nsave other.json")
    assert set(files()) == {"duel.rules", "g.json", "other.json", "other.previous.json"}
    assert (moves("other.json"), moves("other.previous.json")) == (["Amber"], ["Ruby"])


def test_one_failed_save_does_not_end_saving(capsys, monkeypatch):
    fail(monkeypatch, "fsync", errno.ENOSPC, lambda call: call == 2)
    status, _, err = run(capsys, *PEOPLE, typed="Ruby\n1\n")
    assert status == 0 and "keep trying" in err and "now saved in g.json" in err
    assert moves("g.json") == ["Ruby", "Pebble"]


def test_bots_play_on_past_a_failed_save(capsys, monkeypatch):
    fail(monkeypatch, "fsync", errno.ENOSPC, lambda call: call == 2)
    assert run(capsys, *WRITERS["g.json"])[0] == 0
    assert saved.load("g.json").match.state.is_over


def test_a_game_whose_file_stays_out_of_reach_is_saved_elsewhere(capsys, monkeypatch, tmp_path):
    fail(monkeypatch, "fsync", errno.ENOSPC, lambda call: call in (2, 3))
    err = run(capsys, *PEOPLE, typed="Ruby")[2]
    (rescued,) = tmp_path.glob("*.json")
    assert moves(rescued) == ["Ruby"] and str(rescued) in err
