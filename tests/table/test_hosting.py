"""What the host does to a game never costs the guests their moves unasked, or goes untold."""

import pytest

from rulesrun.cli.main import main

MOVES = [(0, "Rest"), (0, "Taunt")]


def any_move(client):
    assert client.play(client.last("view")["decision"]["moves"][0]["label"]) is None


@pytest.fixture
def held(sit, duel, edit):
    session, host, guest, *_ = sit(duel)
    for _, label in MOVES:
        guest.play(label)
    edit(duel, " or Taunt", "")
    session.reload()
    host.hub.changed()
    return session, host, guest


def test_an_edit_that_cuts_the_game_short_holds_the_table(held):
    session, host, guest = held
    assert guest.last("table")["is_held"] and session.is_paused
    assert host.last("host")["revision"]["moves"] == 1
    assert "on hold" in guest.play("Rest")
    assert "on hold" in host.ask("undo")
    assert session.moves == MOVES


def test_undoing_the_edit_lifts_the_hold(held, duel, edit):
    session, _, guest = held
    edit(duel, "Blows or Rest", "Blows or Rest or Taunt")
    session.reload()
    assert not session.is_paused and guest.play("Taunt") is None


def test_a_game_finishes_under_the_old_rules_and_the_next_has_the_new(held, duel, edit):
    session, host, guest = held
    host.ask("old rules")
    edit(duel, "Ha!", "Ho!")
    session.reload()
    assert guest.play("Taunt") is None and session.match.state.is_over
    host.ask("new game", seats=["guest"] * 3, options={}, seed=1)
    assert guest.play("Taunt") == "That is not one of your moves."


def test_going_back_keeps_the_longer_game(held):
    session, host, guest = held
    host.ask("new rules")
    assert "went back" in guest.last("table")["notice"]["text"]
    assert guest.play("Rest") is None
    assert [left.moves for left in session.left_behind] == [MOVES]


@pytest.mark.parametrize(("seats", "is_held"), [(["guest"], True), (["you"], False)])
def test_an_edit_that_changes_a_guests_cards_holds_the_table_too(sit, duel, edit, seats, is_held):
    session, *_ = sit(duel, seats=seats)
    session.play(0, session.tickets[0], "Rest")
    edit(duel, "| Strike | 2 ", "| Strike | 3 ")
    session.reload()
    assert session.is_held == is_held


def test_undo_takes_back_the_pick_that_was_made_last_and_redo_restores_it(sit):
    session, host, *guests = sit("beef")
    made = [[]]
    for seat in (3, 0, 2, 1, 2):
        any_move(guests[seat])
        made.append(session.moves)
    for moves in reversed(made[:-1]):
        host.ask("undo")
        assert sorted(session.moves) == sorted(moves)
    for moves in made[1:]:
        host.ask("redo")
        assert sorted(session.moves) == sorted(moves)


def test_playing_on_from_earlier_can_be_redone_until_someone_moves(sit, duel):
    session, host, guest, *_ = sit(duel)
    for _, label in MOVES:
        guest.play(label)
    host.ask("rewind", moves=0)
    host.ask("redo")
    assert session.moves == MOVES
    host.ask("undo")
    guest.play("Rest")
    assert host.ask("redo") == "There is nothing to redo."


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"type": "undo"}, "undid"),
        ({"type": "rewind", "moves": 0}, "back to an earlier move"),
        ({"type": "new game", "seats": ["guest"] * 2, "options": {}, "seed": 1}, "new game"),
    ],
)
def test_a_guest_is_told_what_the_host_did_until_they_move(sit, duel, client, asked, words):
    _, host, guest, *_ = sit(duel)
    guest.play("Rest")
    host.ask(**asked)
    for page in (guest, client(host.hub, guest.page.secret)):
        assert words in page.last("table")["notice"]["text"]
    guest.play("Rest")
    assert guest.last("table")["notice"] is None


def test_a_guest_is_told_while_the_bots_are_paused(sit, duel):
    _, host, guest = sit(duel, seats=["guest", "random"])
    for is_on in (True, False):
        host.ask("pause", on=is_on)
        assert guest.last("table")["is_paused"] == is_on


@pytest.mark.parametrize("name", ["P1", " p 3.", "\uff30\uff11", "P\u200b1", "You", "ANN"])
def test_a_name_must_not_pass_for_another_players(sit, duel, name):
    session, _, first, second, _ = sit(duel)
    assert first.ask("name", name="Ann") is None
    assert "another name" in second.ask("name", name=name)
    assert session.chairs[1].name == ""


def test_made_tests_have_names_of_their_own_and_pass_with_a_card_called_p1(sit, duel, edit):
    edit(duel, "| Dud   |", "| P1    |")
    edit(duel, "seen by owner", "face up")
    texts = []
    for _ in range(2):
        _, host, guest, *_ = sit(duel)
        for _ in range(3):
            host.ask("scenario")
            guest.play("Rest")
            host.ask("scenario")
        texts += [message["text"] for message in host.received if message["type"] == "scenario"]
        duel.with_suffix(".test.rules").write_text("".join(texts))
    assert len({text.splitlines()[0] for text in texts}) == 12
    assert main(["test", str(duel), "--games", "0"]) == 0
