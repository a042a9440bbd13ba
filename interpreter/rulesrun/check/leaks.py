"""Finds secrets that players or bots could learn without being told."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.ir.declaring import Expr, Role, Statement, walk
from rulesrun.ir.effects import Reveal, Shuffle
from rulesrun.ir.glimpses import RevealPart
from rulesrun.ir.lists import Loop, Top
from rulesrun.ir.reading import CardMove, counters_in, source_zones, zones_of
from rulesrun.ir.rows import PileOf, PilesOf
from rulesrun.ir.rules import Rules
from rulesrun.ir.secrets import Secrets
from rulesrun.ir.steps import Choose, Require
from rulesrun.ir.things import EITHER_WAY, Zone
from rulesrun.ir.types import Variable
from rulesrun.ir.values import CounterOf, Evaluate, Function, Let, Read, Some, ZoneOf
from rulesrun.syntax.diagnostics import Span


def leaky_choices(
    rules: Rules, lines: list[Statement], moves: list[CardMove]
) -> Iterator[tuple[str, Span, str]]:
    finder = _Finder(rules, lines, moves)
    for routine in rules.routines:
        revealed: set[Zone] = set()
        for line in walk((routine.heading, routine.body)):
            if isinstance(line, Reveal | RevealPart):
                revealed |= zones_of(line.cards, rules)
            if isinstance(line, Choose | Require):
                offered = (
                    (line.total or line.source) if isinstance(line, Choose) else line.condition
                )
                for zone in (z for z in finder.zones_read(offered) if z not in revealed):
                    yield (
                        f"What is offered here depends on cards in `{zone.name}` that the player "
                        "can't see, so it gives them away.",
                        line.span,
                        "If they may look, `reveal` the cards to them first. If not, let them "
                        "choose freely and check afterwards with `if`.",
                    )
                    break


def secrets_open_to_bots(rules: Rules) -> Iterator[tuple[str, Span, str]]:
    for span in Secrets(rules).unsafe:
        yield (
            "Bots can read the secret that this line rests on, so balance figures are unsafe.",
            span,
            "Let the secret decide only a value, named with `let` or kept in a plain counter that "
            "is `not shown`. Then ask the question once, after it.",
        )


def gives_secrets_away(rules: Rules, score: Function) -> bool:
    deciding = set(counters_in(rules.side.value)) if rules.side else set()
    return any(zone.hides_size for zone in score.zones_read) or any(
        counter.is_private or (counter in deciding and not counter.is_shown)
        for counter in counters_in(score.value)
    )


class _Finder:
    def __init__(self, rules: Rules, lines: list[Statement], moves: list[CardMove]) -> None:
        # A face-down pile is no secret if it is never shuffled and everyone saw what went in.
        self._secret = {
            zone
            for move in moves
            if len(move.sources) < len(rules.zones)
            and any(z.sight != "face up" for z in move.sources)
            for zone in move.to
        }
        for line in (line for line in lines if isinstance(line, Shuffle)):
            self._secret |= zones_of(line.pile, rules)

    def zones_read(self, value: Expr, is_me_choosing: bool = True) -> Iterator[Zone]:
        lists: dict[Variable, Expr] = {}
        for part in walk(value):
            if isinstance(part, Loop):
                lists[part.item] = part.items
            elif isinstance(part, Let):
                lists[part.variable] = part.value
            looked_at = list(part.operands(Role.LOOKED_AT))
            if isinstance(part, Evaluate):
                body = part.function.value
                yield from self.zones_read(body, is_me_choosing and _is_me(part.me))
                if any(any(inner.operands(Role.LOOKED_AT)) for inner in walk(body)):
                    looked_at.append(part.given)
            for cards in looked_at:
                source = lists.get(cards.variable, cards) if isinstance(cards, Read) else cards
                yield from self._unseen(source, is_me_choosing)
                yield from self._unseen_in_row(source, lists)

    def _unseen_in_row(self, cards: Expr, lists: dict[Variable, Expr]) -> Iterator[Zone]:
        while isinstance(cards, Read) and cards.variable in lists:
            cards = lists[cards.variable]
        if isinstance(cards, PileOf | PilesOf):
            piles = cards.row.piles.values()
            yield from (pile for pile in piles if pile.sight == "hidden" and pile in self._secret)
        for source in cards.operands(Role.PICKED_FROM):
            yield from self._unseen_in_row(source, lists)

    def _unseen(self, cards: Expr, is_me_choosing: bool) -> Iterator[Zone]:
        for place in source_zones(cards) or ():
            if isinstance(place, ZoneOf):
                is_mine = is_me_choosing and _is_me(place.owner)
                is_unseen = {
                    "hidden": place.zone in self._secret
                    and not (place.zone.shows_top and isinstance(cards, Top)),
                    "face up": False,
                    EITHER_WAY: False,
                    "seen by owner": not is_mine and not _may_be_me(place.owner),
                    "seen by others": is_mine,
                }[place.zone.sight]
                if is_unseen:
                    yield place.zone


def _is_me(player: Expr) -> bool:
    return isinstance(player, Read) and player.variable.name == "me"


def _may_be_me(player: Expr) -> bool:
    """A value given to a definition or phase could be the chooser."""
    return isinstance(player, Some) and isinstance(player.value, Read | CounterOf)
