"""Editing the rules in the middle of a game, and starting again after a stop."""

import contextlib

import pytest

from rulesrun.syntax.diagnostics import UsageError
from rulesrun.table.autosave import Autosave
from rulesrun.table.session import Session, Setup

MOVES = [(0, "Rest"), (0, "Taunt")]


@pytest.fixture
def session(duel):
    session = Session.open(str(duel), Setup(seed=1, seats=["guest"]))
    for seat, label in MOVES:
        session.play(seat, session.tickets[seat], label)
    return session


def test_an_edit_replays_as_far_as_it_can_and_undoing_it_restores_the_rest(session, duel, edit):
    edit(duel, "Rest or Taunt", "Rest or Strike")
    session.reload()
    session.take_new_rules()
    assert session.moves == MOVES[:1]
    assert "move 2, Taunt by P1, is no longer legal" in session.notice["text"]
    edit(duel, "Rest or Strike", "Rest or Taunt")
    session.reload()
    assert session.moves == MOVES


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("zone discards", "zoen discards"),
        ("players 2 to 3, usually 3", "players 2"),
        ('say "Ha!"', "move 9 cards from the deck to my hand"),
    ],
)
def test_rules_that_cannot_carry_the_game_leave_it_as_it_was(session, duel, edit, old, new):
    match = session.match
    edit(duel, old, new)
    session.reload()
    assert session.problems and session.match is match
    edit(duel, new, old)
    session.reload()
    assert not session.problems and session.moves == MOVES


def test_a_new_game_can_use_rules_that_the_old_one_could_not(session, duel, edit):
    edit(duel, "players 2 to 3, usually 3", "players 2")
    session.reload()
    session.new_game(Setup(2))
    assert (session.match.game.players, session.problems) == (2, ())


def test_a_changed_default_takes_effect_but_a_chosen_option_stays(duel, edit):
    usual, chosen = (Session.open(str(duel), Setup(options=o)) for o in ({}, {"Force": "2"}))
    edit(duel, "force = 1", "force = 5")
    usual.reload()
    chosen.reload()
    assert [s.match.game.options["force"] for s in (usual, chosen)] == [5, 2]


def test_a_move_that_breaks_the_rules_is_made_once_they_are_fixed(sit, duel, edit):
    edit(duel, 'say "Ha!"', "move 9 cards from the deck to my hand")
    session, host, first, *_ = sit(duel)
    assert "mistake in the rules" in first.play("Taunt")
    assert "duel.rules:" in host.last("host")["fault"][0]
    assert session.moves == []
    edit(duel, "move 9 cards", "move 1 cards")
    session.reload()
    assert (session.moves, session.fault) == ([(0, "Taunt")], ())


def test_undo_goes_back_past_the_bots(session):
    session.reseat(["guest", "random"])
    session.undo()
    assert session.moves == MOVES[:1]


def resumed(duel, setup):
    with contextlib.closing(Autosave(str(duel), setup)) as autosave:
        return autosave.resume()


@pytest.fixture
def autosaved(session, duel):
    with contextlib.closing(Autosave(str(duel), Setup(seed=1))) as autosave:
        autosave.write(session)
    return autosave.path


def test_the_same_command_or_a_bare_one_resumes(session, duel, autosaved):
    assert resumed(duel, Setup(seed=2)) is None
    for setup in (Setup(seed=1), Setup()):
        again = resumed(duel, setup)
        assert (again.moves, again.chairs, again.notice) == (MOVES, session.chairs, None)
        assert again.host_secret == session.host_secret


def test_a_game_resumes_even_if_its_file_is_now_broken(duel, autosaved, edit):
    edit(duel, "zone discards", "zoen discards")
    again = resumed(duel, Setup())
    assert again.moves == MOVES and again.problems


def test_a_damaged_autosave_is_reported(duel, autosaved):
    autosaved.write_text(autosaved.read_text()[:200])
    with pytest.raises(UsageError, match="damaged"):
        resumed(duel, Setup())


def test_two_tables_of_one_game_keep_separate_autosaves(duel):
    first, second = Autosave(str(duel), Setup()), Autosave(str(duel), Setup())
    first.close()
    second.close()
    assert first.path != second.path
