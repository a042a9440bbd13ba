"""Tokens for a game's counters. Rules give no bounds, so random games are watched."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from attrs import field, frozen

from rulesrun.api.game import Game
from rulesrun.api.looks import INKS, SPARE_INKS
from rulesrun.ir.things import Counter, Value
from rulesrun.ir.types import Type
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.wording.values import plain_value
from rulesrun.wording.words import EVERYTHING

_GAMES = 30
_POSITIONS = 2000
# People who play to win pile up more than chance does.
_HEADROOM = 2
_FEWEST_MARKED_CARDS = 4
_MOST_MARKED_CARDS = 20


@frozen
class Token:
    counter: str
    # A number or a name. With none, holding the token says it all.
    value: str
    colour: str = field(eq=False)


def tokens_for(game: Game) -> list[Token]:
    """Enough for the most players that the game allows."""
    if not any(map(_needs_tokens, game.rules.counters)):
        return []
    # A mistake at another number of players is for `check` to report.
    with contextlib.suppress(RulesError):
        game = game.with_settings(players=game.player_counts[-1])
    seen, marked = _watch(game)
    tokens = []
    for counter, ink in zip(
        filter(_needs_tokens, game.rules.counters), itertools.cycle(SPARE_INKS)
    ):
        holders = game.rules.slots(counter.holder)
        if counter.holder == "card":
            wanted = max(_FEWEST_MARKED_CARDS, marked[counter.name])
            holders = min(holders, wanted, _MOST_MARKED_CARDS)
        values = {plain_value(game.rules, counter.type, counter.initial), *seen[counter.name]}
        for value in _one_set(counter, values):
            tokens += [Token(counter.name, value, INKS.get(value.lower(), ink))] * holders
    return tokens


def _needs_tokens(counter: Counter) -> bool:
    return (counter.is_shown or counter.is_private) and counter.span is not None


def _one_set(counter: Counter, values: set[Value]) -> list[str]:
    """What one holder needs to show any of these values."""
    if counter.type is Type.NUMBER:
        numbers = [value for value in values if isinstance(value, int)]
        return [*_change_for(_HEADROOM * max(map(abs, numbers))), *["minus"] * (min(numbers) < 0)]
    if counter.type is Type.NAME:
        return sorted(value for value in values if isinstance(value, str)) or [""]
    return [""]


def _change_for(highest: int) -> Iterator[str]:
    """Four 1s, a 5, four 10s, a 50 and so on: the fewest that make every number up to it."""
    total = 0
    for power in itertools.count():
        for worth in (1, 1, 1, 1, 5):
            if power and total >= highest:
                return
            total += worth * 10**power
            yield str(worth * 10**power)


def _watch(game: Game) -> tuple[dict[str, set[Value]], dict[str, int]]:
    """By counter: the values that it took, and the most cards that it marked at once."""
    seen: dict[str, set[Value]] = defaultdict(set)
    marked: dict[str, int] = defaultdict(int)
    for view in itertools.islice(_random_views(game), _POSITIONS):
        cards = [card for zone in view["zones"] for card in zone["cards"] if card]
        on_cards = [pair for card in cards for pair in card["tokens"].items()]
        for name, value in [*on_cards, *((c["name"], c["value"]) for c in view["counters"])]:
            seen[name].add(value)
        names = [name for name, _ in on_cards]
        marked |= {name: max(marked[name], names.count(name)) for name in set(names)}
    return seen, marked


def _random_views(game: Game) -> Iterator[dict[str, Any]]:
    for seed in range(_GAMES):
        chance = random.Random(seed)
        # Cards can be printed for rules that don't yet play to the end.
        with contextlib.suppress(RulesError):
            state = game.new_state(seed)
            yield state.view(EVERYTHING).to_dict()
            while not state.is_over:
                state.apply(chance.choice(state.legal_moves()))
                yield state.view(EVERYTHING).to_dict()
