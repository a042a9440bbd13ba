"""Requests that must be refused, and the host's controls."""

import pytest

from rulesrun.cli.main import main
from rulesrun.shell import command_line
from rulesrun.table.hub import LINK_CLOSED, PAGES_PER_LINK, REPLACED


def test_a_repeated_stale_or_out_of_turn_move_changes_nothing(sit, duel):
    session, host, first, second, _ = sit(duel)
    ticket = first.last("view")["decision"]["ticket"]
    assert second.ask("move", ticket=ticket, label="Rest")
    assert first.ask("move", ticket=ticket, label="Parry")
    assert first.ask("move", ticket=ticket, label="Rest") is None
    assert first.ask("move", ticket=ticket, label="Rest")
    assert session.moves == [(0, "Rest")]
    before_undo = first.last("view")["decision"]["ticket"]
    host.ask("undo")
    assert first.ask("move", ticket=ticket, label="Rest")
    assert first.ask("move", ticket=before_undo, label="Rest")
    assert session.moves == []


@pytest.mark.parametrize(
    "kind",
    [
        "undo",
        "rewind",
        "see all",
        "watch",
        "rule",
        "scenario",
        "new game",
        "seats",
        "pause",
        "redo",
        "old rules",
        "new rules",
        "new link",
    ],
)
def test_a_guest_has_no_host_controls(sit, duel, kind):
    _, _, first, *_ = sit(duel)
    details = {"on": True, "moves": 0, "seat": 1, "follows": False, "entry": 0}
    assert first.ask(kind, **details) == "Only the host can do that."


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        pytest.param("[" * 50_000, id="deep"),
        '{"type": []}',
        '{"type": "redo"}',
        '{"type": "old rules"}',
        '{"type": "new rules"}',
        '{"type": "new link", "seat": 3}',
        '{"type": "rewind", "moves": -1}',
        '{"type": "rewind", "moves": true}',
        '{"type": "look back", "moves": 99}',
        '{"type": "rule", "entry": 9999}',
        '{"type": "watch", "seat": 7, "follows": false}',
        '{"type": "seats", "seats": []}',
        '{"type": "seats", "seats": [[], 1]}',
        '{"type": "seats", "seats": ["mybots:Careful"]}',
        '{"type": "new game", "seats": ["you"], "options": {}}',
        '{"type": "new game", "seats": ["you", "you"], "options": {"force": 9}}',
        '{"type": "new game", "seats": ["you", "you"], "options": {"force": []}}',
        '{"type": "new game", "seats": ["you", "you"], "options": {}, "seed": -1}',
    ],
)
def test_a_bad_request_is_refused(sit, duel, text):
    session, host, *_ = sit(duel)
    match = session.match
    host.hub.receive(host.page, text)
    assert host.received[-1]["type"] == "refused"
    assert session.match is match


def test_a_link_is_closed_while_a_bot_has_its_seat_or_once_it_is_renewed(sit, duel):
    session, host, first, second, _ = sit(duel)
    host.ask("seats", seats=["guest", "random", "guest"])
    assert second.received[-1] == {"type": "closed", "code": LINK_CLOSED}
    host.ask("seats", seats=["guest"] * 3)
    assert session.admit(second.page.secret) == 1
    host.ask("new link", seat=1)
    for middle in ("random", "guest"):
        host.ask("seats", seats=["guest", middle, "guest"])
        assert session.admit(second.page.secret) is None
    assert session.admit(first.page.secret) == 0


def test_links_outlast_a_new_game(sit, duel):
    session, host, first, *_ = sit(duel)
    assert host.ask("new game", seats=["guest", "random"], options={"force": "4"}, seed=3) is None
    assert (session.match.seed, first.last("game")["options"]) == (3, {"force": 4})
    assert first.play("Rest") is None


def test_one_link_can_hold_only_so_many_pages(sit, duel):
    _, _, first, *_ = sit(duel)
    for _ in range(PAGES_PER_LINK):
        first.hub.join(first.page.secret, 0)
    assert first.received[-1] == {"type": "closed", "code": REPLACED}


def test_any_card_chosen_so_far_can_be_put_back(sit):
    session, _, first, second, *_ = sit("hearts", seed=5)
    cards = [move["label"] for move in second.last("view")["decision"]["moves"]]
    second.play(cards[0])
    second.play(cards[1])
    told = len(first.received)
    assert (
        second.ask("take back", ticket=second.last("view")["decision"]["ticket"], index=0) is None
    )
    assert session.moves == [(1, cards[1])]
    assert len(first.received) == told
    assert first.ask("take back", ticket=first.last("view")["decision"]["ticket"], index=0)


def test_a_test_made_of_a_bundled_game_is_run_by_the_command_shown(sit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, host, *_ = sit("kuhn")
    host.ask("scenario")
    made = {key: host.last(key) for key in ("text", "file", "command")}
    assert made["file"] == str(tmp_path / "kuhn.test.rules")
    assert made["command"] == command_line("test", made["file"])
    for more, status in [("", 0), ("  expect the game is over\n", 1)]:
        (tmp_path / "kuhn.test.rules").write_text(made["text"] + more)
        assert main(["test", made["file"], "--games", "0"]) == status
