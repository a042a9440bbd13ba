"""Fits an inherited test to a variant, or says why it does not apply."""

from __future__ import annotations

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.check.merge import Merged, key_of
from rulesrun.scenarios.random_games import at_random, play
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Name, Number, walk

_GAMES_TO_TELL = 10


def players_written_for(test: nodes.Test, merged: Merged) -> int | None:
    """The usual number in the game that the test comes from."""
    seats = merged.inherited_from.get(test.span.source.path)
    return (seats.usual or seats.fewest).value if seats else None


def seating(merged: Merged, players: int) -> Merged:
    """The same rules, for a number of players that they don't offer."""
    (seats,) = merged.of_kind(nodes.Seats)
    only = nodes.Seats(seats.span, Number(seats.span, players), None, None)
    return evolve(merged, declarations=merged.declarations | {key_of(seats): only})


def can_be_played(game: Game) -> bool:
    return not any(play(game, seed, at_random(seed)).problem for seed in range(_GAMES_TO_TELL))


def removed_card_in(test: nodes.Test, merged: Merged, last_line: int) -> str | None:
    """A removed card that the test names, up to the end of the step that starts on that line."""
    steps = tuple(step for step in test.body if step.span.line <= last_line)
    keys = {node.key for node in walk(steps) if isinstance(node, Name)}
    cards = merged.removed_cards.items()
    return next((row["name"].text for key, (_, row) in cards if keys & {key, key + "s"}), None)
