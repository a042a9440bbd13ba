"""No game with moves in it is lost, however the table is restarted or the game is left."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from rulesrun.api import saved
from rulesrun.cli.main import main
from rulesrun.syntax import editions

CORPUS = Path(__file__).parent.parent / "corpus"
FLAGS = ["--players", "2", "--seed", "1", "--seats", "you,you"]


@pytest.fixture
def table(monkeypatch, client):
    """Runs `rulesrun serve`, with a function of the host's page in place of the server."""

    def table(*words, then=lambda host: None):
        hubs = []

        class Server:
            def __init__(self, hub, *_):
                hubs.append(hub)

            def run(self, _):
                then(client(hubs[0], hubs[0].session.host_secret))

        with monkeypatch.context() as patch:
            patch.setattr("rulesrun.table.server.server_for", Server)
            status = main(["serve", "--port", "0", "--no-open", *map(str, words)])
        return hubs[0].session if hubs else status

    return table


def playing(*labels):
    def play(host):
        for label in labels:
            assert host.play(label) is None

    return play


def labels(session):
    return [label for _, label in session.moves]


def earlier(host):
    host.ask("earlier games")
    return host.last("games")


def listed(capsys, *words):
    capsys.readouterr()
    assert main(["serve", *map(str, words), "--earlier", "--json"]) == 0
    return [(game["number"], game["summary"]) for game in json.loads(capsys.readouterr().out)]


@pytest.mark.parametrize(
    "flags",
    ["--players 2", "--seed 1", "--seats you,you", "--set force=1", "--set Force=1 --seed 1"],
)
def test_a_flag_that_repeats_a_setting_resumes(table, duel, flags):
    first = table(duel, *FLAGS, then=playing("Rest", "Taunt"))
    again = table(duel, *flags.split())
    assert (labels(again), again.host_secret) == (["Rest", "Taunt"], first.host_secret)


def test_a_game_outlasts_any_number_of_other_starts(table, duel, capsys):
    first = table(duel, *FLAGS, then=playing("Rest", "Taunt"))
    for flags in ("--players 3", "--seed 2", "--set force=2", "--seats guest", "--fresh"):
        assert table(duel, *flags.split()).moves == []
    assert "1 earlier game can be resumed" in capsys.readouterr().err
    table(duel, "--fresh", *FLAGS, then=playing("Taunt"))
    again = table(duel, "--resume", 1)
    assert (labels(again), again.host_secret) == (["Rest", "Taunt"], first.host_secret)
    assert listed(capsys, duel) == [(2, "Duel, 2 players, 1 move, seed 1")]
    assert labels(table(duel)) == ["Rest", "Taunt"]


@pytest.mark.parametrize("flags", ["--players 9", "--resume 4", "--resume 1 --seed 2"])
def test_a_bad_start_changes_nothing(table, duel, flags):
    table(duel, *FLAGS, then=playing("Rest"))
    assert table(duel, *flags.split()) == 2
    assert labels(table(duel)) == ["Rest"]


@pytest.mark.parametrize(
    "request_",
    [
        {"type": "new game", "seats": ["you"] * 3, "options": {"force": 2}, "seed": None},
        {"type": "rewind", "moves": 1},
    ],
)
def test_a_game_left_in_the_browser_can_be_resumed_there(table, duel, request_):
    def leave_and_return(host):
        playing("Rest", "Taunt")(host)
        assert earlier(host) == []
        assert host.ask(**request_) is None
        host.play("Rest")
        (game,) = earlier(host)
        assert host.ask("resume", number=game["number"]) is None
        assert [other["number"] for other in earlier(host)] == [2]
        assert host.play("Rest") is None

    session = table(duel, *FLAGS, then=leave_and_return)
    assert (labels(session), session.match.game.options) == (
        ["Rest", "Taunt", "Rest"],
        {"force": 1},
    )


def test_the_choice_of_the_old_rules_outlasts_a_restart(table, duel, edit):
    table(duel, *FLAGS, then=playing("Rest", "Taunt"))
    edit(duel, " or Taunt", "")
    assert table(duel).is_held
    table(duel, then=lambda host: host.ask("old rules"))
    assert labels(table(duel, then=playing("Taunt"))) == ["Rest", "Taunt", "Taunt"]


def test_links_outlast_a_fresh_start_even_one_without_guests(table, duel):
    first = table(duel, "--seats", "you,guest")
    table(duel, "--fresh")
    again = table(duel, "--fresh", "--seats", "you,guest")
    assert [again.admit(chair.secret) for chair in first.chairs] == [None, 1, 2]
    assert again.host_secret == first.host_secret


def test_undo_knows_after_a_restart_who_chose_last(table):
    def choose(host):
        for seat in (2, 0):
            host.ask("watch", seat=seat, follows=False)
            host.play(host.last("view")["decision"]["moves"][0]["label"])

    table("beef", "--seats", "guest", then=choose)
    session = table("beef", then=lambda host: host.ask("undo"))
    assert [seat for seat, _ in session.moves] == [2]


def test_a_guest_can_neither_list_nor_resume(sit, duel):
    _, _, guest, *_ = sit(duel)
    assert "Only the host" in guest.ask("earlier games")
    assert "Only the host" in guest.ask("resume", number=1)


def test_a_game_that_an_edit_cuts_short_is_kept_with_its_rules(table, duel, edit, tmp_path):
    table(duel, *FLAGS, "--autosave", tmp_path / "t.json", then=playing("Rest", "Taunt"))
    edit(duel, " or Taunt", "")
    table(duel, "--autosave", tmp_path / "t.json", then=lambda host: host.ask("new rules"))
    assert labels(table(duel, "--autosave", tmp_path / "t.json")) == ["Rest"]
    assert saved.load(tmp_path / "t.previous.json").match.moves == [(0, "Rest"), (0, "Taunt")]


@pytest.mark.parametrize("other", ["hearts", "variant.rules", "elsewhere/duel.rules"])
def test_another_games_autosave_is_not_taken_over(table, duel, other, monkeypatch, capsys):
    monkeypatch.chdir(duel.parent)
    Path("variant.rules").write_text('extends "duel"\n')
    Path("elsewhere").mkdir()
    Path("elsewhere/duel.rules").write_text('extends "kuhn"\n')
    table(duel, *FLAGS, "--autosave", "t.json", then=playing("Rest"))
    before = Path("t.json").read_bytes()
    assert table(other, "--autosave", "t.json") == 2
    assert "holds a game of Duel" in capsys.readouterr().err
    assert Path("t.json").read_bytes() == before
    table(other, "--autosave", "t.json", "--fresh")
    assert Path("t.previous.json").read_bytes() == before


def test_rules_that_were_retitled_or_renamed_keep_their_autosave(table, duel, edit, tmp_path):
    named = "--autosave", tmp_path / "t.json"
    table(duel, *FLAGS, *named, then=playing("Rest"))
    edit(duel, '"Duel"', '"Brawl"')
    assert labels(table(duel, *named)) == ["Rest"]
    assert labels(table(duel.rename(tmp_path / "brawl.rules"), *named)) == ["Rest"]


def test_damaged_autosaves_are_all_kept(table, duel, tmp_path):
    path = tmp_path / "t.json"
    cuts = [b'{"format": "rulesrun saved game", "mov' + ending for ending in (b"", b"es")]
    for cut in cuts:
        path.write_bytes(cut)
        table(duel, "--autosave", path)
    names = ("t.previous.json", "t.previous-2.json")
    assert [(tmp_path / name).read_bytes() for name in names] == cuts


def test_a_game_left_while_the_disk_is_full_is_kept_once_there_is_room(table, duel, monkeypatch):
    def fill_the_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def play(host):
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fill_the_disk)
            playing("Rest", "Taunt")(host)
            host.ask("new game", seats=["you", "you"], options={}, seed=5)
            assert "No space left" in host.last("host")["trouble"]
        host.play("Taunt")
        assert host.last("host")["trouble"] == ""

    table(duel, *FLAGS, then=play)
    assert labels(table(duel)) == ["Taunt"]
    assert labels(table(duel, "--resume", 1)) == ["Rest", "Taunt"]


def test_a_second_tables_game_is_listed_afterwards(table, duel, capsys):
    table(duel, then=lambda _: table(duel, *FLAGS, then=playing("Rest")))
    for _ in range(2):
        table(duel)
        assert listed(capsys, duel) == [(1, "Duel, 2 players, 1 move, seed 1")]


def test_any_saved_game_can_be_resumed_and_its_file_is_left_alone(table, tmp_path):
    path = Path(shutil.copy(CORPUS / "saved" / "beef-held-moves.json", tmp_path))
    before, match = path.read_bytes(), saved.load(path).match
    session = table("beef", "--resume", path, "--seats", "guest")
    assert session.moves == match.moves + match.held
    assert [chair.kind for chair in session.chairs] == ["guest"] * 4
    assert path.read_bytes() == before


def test_a_game_from_the_first_release_keeps_its_edition_and_its_cards(table, tmp_path):
    path = Path(shutil.copy(CORPUS / "autosaves" / "kuhn-finished.json", tmp_path))
    view = saved.load(path).match.state.view(0)
    rules = tmp_path / "kuhn.rules"
    for text in ('extends "kuhn"\n', 'extends "leduc"\n'):
        rules.write_text(text)
        session = table(rules, "--autosave", path)
        assert session.match.state.view(0) == view
        assert session.match.game.sources.edition == editions.FIRST
        assert session.latest.sources.edition == editions.LATEST
    assert "rules that it began with" in session.notice["text"]


def test_the_host_returns_to_an_earlier_game_in_chromium(serve, visit, duel):
    page = visit(serve(duel, *FLAGS).host)
    for name in ("Rest", "New game", "Deal"):
        page.get_by_role("button", name=name, exact=True).click()
        page.wait_for_selector(f"#moment:has-text('Move {int(name != 'Deal')} of')")
    page.get_by_role("button", name="Earlier games").click()
    row = page.get_by_role("row").filter(has_text="Duel, 2 players, 1 move, seed 1")
    row.get_by_role("button", name="Resume").click()
    page.wait_for_selector("#moment:has-text('Move 1 of 1')")
    assert not page.locator("dialog").is_visible()
