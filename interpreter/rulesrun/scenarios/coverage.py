"""What no test and no random game reached, in the designer's terms."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

from attrs import define, field, frozen

from rulesrun.api.game import Game
from rulesrun.check.sources import bundled_folder
from rulesrun.ir.types import BOX
from rulesrun.syntax.diagnostics import Span
from rulesrun.wording.events import Event
from rulesrun.wording.words import Cards

# Each kind of thing, and what it means for one to be reached.
KINDS = {
    "cards": "played",
    "combos": "made",
    "actions": "taken",
    "reactions": "used",
    "events": "announced",
    "triggers": "fired",
    "lines": "run",
}


@frozen
class Missed:
    name: str
    span: Span | None


@frozen
class Tally:
    """`missed` leaves out a line that lies inside another thing that was missed."""

    kind: str
    reached: int
    total: int
    missed: tuple[Missed, ...]


@define
class Coverage:
    _played: set[str] = field(factory=set)
    _received: set[str] = field(factory=set)

    def note(self, game: Game, events: Iterable[Event]) -> None:
        """A card with no effect of its own is played when it leaves a player's zone, enters or
        leaves a face-up one, is revealed, or is the target of an action."""
        on_show = {zone.name for zone in game.rules.zones if zone.sight == "face up"}
        on_show.discard(game.rules.zones[BOX].name)
        for event in events:
            if event.kind == "move":
                source, to = event.details["source"], event.details["to"]
                if source["owner"] is not None or on_show & {source["name"], to["name"]}:
                    self._played.update(_cards_in(event))
                elif to["owner"] is not None:
                    self._received.update(_cards_in(event))
            elif event.kind in ("action", "reaction", "reveal"):
                self._played.update(_cards_in(event))

    def tallies(self, games: Sequence[Game]) -> list[Tally]:
        """`games` are the builds that were played: one for each number of players and options."""
        builds = [game.build for game in games]
        lines = {span: False for build in builds for span in build.coverable}
        for build in builds:
            lines |= dict.fromkeys(compress(build.coverable, build.reached), True)
        rules = games[0].rules
        gone = [routine.span for routine in rules.routines if rules.is_removed(routine)]
        lines = {s: ran for s, ran in lines.items() if not any(_is_inside(s, at) for at in gone)}
        things: dict[str, dict[Missed, bool]] = {kind: {} for kind in KINDS}
        for game in games:
            for kind, thing, is_reached in self._things(game, lines):
                things[kind][thing] = things[kind].get(thing, False) or is_reached
        tallies = [
            Tally(kind, sum(found.values()), len(found), tuple(t for t in found if not found[t]))
            for kind, found in things.items()
        ]
        named = {thing.span for found in things.values() for thing in found}
        return [tally for tally in (*tallies, _lines(lines, named)) if tally.total]

    def _things(self, game: Game, lines: dict[Span, bool]) -> Iterator[tuple[str, Missed, bool]]:
        rules = game.rules
        # Some decks are only collected, and to receive such a card is all there is to do with it.
        decks_played = {face.deck for face in rules.faces if face.name in self._played}
        for index, face in enumerate(rules.faces):
            used = self._played if face.deck in decks_played else self._received
            effects = [lines.get(r.span, False) for r in rules.routines if r.face == index]
            if face.most:
                is_played = any(effects) if effects else face.name in used
                yield "cards", Missed(face.name, face.span), is_played
        for combos in rules.scoring_tables:
            for index, recipe in enumerate(combos.table.recipes):
                is_made = game.build.reached[
                    game.build.program.first_recipe_mark[combos.id] + index
                ]
                yield "combos", Missed(recipe.name, recipe.span), is_made
        triggers = {trigger.routine for trigger in rules.triggers}
        for routine in rules.routines:
            is_own = not _is_library(routine.span) and not rules.is_removed(routine)
            if (routine.is_announced or routine in triggers) and is_own:
                kind = "triggers" if routine in triggers else f"{routine.kind}s"
                yield kind, Missed(routine.name, routine.span), lines.get(routine.span, False)


def _cards_in(event: Event) -> Iterator[str]:
    return (name for part in event.parts if isinstance(part, Cards) for name, _ in part.cards)


def _lines(lines: dict[Span, bool], named: set[Span | None]) -> Tally:
    own = [span for span in lines if not _is_library(span)]
    unrun = sorted(
        (s for s in own if not lines[s]), key=lambda s: (s.source.path, s.line, s.column)
    )
    missed = []
    holder: Span | None = None
    for span in unrun:
        if holder is None or not _is_inside(span, holder):
            holder = span
            if span not in named:
                missed.append(Missed(span.source.line(span.line)[span.column - 1 :].strip(), span))
    total = len({(span.source, span.line) for span in own})
    reached = total - len({(span.source, span.line) for span in unrun})
    return Tally("lines", reached, total, tuple(missed))


def _is_inside(span: Span, holder: Span) -> bool:
    if span.source != holder.source or span.line < holder.line:
        return False
    texts = holder.source.text.split("\n")[holder.line - 1 : span.line]
    indents = [len(t) - len(t.lstrip()) for t in texts if t.strip() and t.lstrip()[0] != "#"]
    return all(indent > indents[0] for indent in indents[1:])


def _is_library(span: Span) -> bool:
    """A game is not expected to use all of a bundled shared part."""
    return os.path.dirname(os.path.abspath(span.source.path)) == str(bundled_folder() / "lib")
