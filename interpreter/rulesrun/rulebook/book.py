"""Arranges a game's declarations as the sections of a rulebook.

Each is taken from a pool when it is told. Whatever no section asks for goes under Other rules.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import takewhile
from operator import is_
from typing import TypeVar

from rulesrun.api.game import Game
from rulesrun.api.guide import guide_of
from rulesrun.rulebook import cards, pieces, rules
from rulesrun.rulebook.model import Book, Entry, Section, Step
from rulesrun.rulebook.steps import told
from rulesrun.rulebook.teller import Teller
from rulesrun.syntax import nodes
from rulesrun.syntax.nodes import Declaration
from rulesrun.syntax.tree import Node, walk
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import listing, sentence

_Kind = TypeVar("_Kind", bound=Declaration)
# The set-up ends at the first of these.
_PLAYING = (nodes.Turns, nodes.Choose, nodes.May, nodes.TakeActions, nodes.TakeAny)
# Told through the guide and the tables of pieces, or no part of a rulebook. `always` only checks.
_TOLD_ELSEWHERE = (
    *(nodes.Title, nodes.Seats, nodes.Teaching, nodes.Test, nodes.Always),
    *(nodes.Zones, nodes.Counters, nodes.Combos, nodes.Strategy, nodes.Advice),
)


def book_of(game: Game) -> Book:
    return _Writer(game).book()


class _Writer:
    def __init__(self, game: Game) -> None:
        self._game, self._guide, self._t = game, guide_of(game), Teller(game)
        declared = game.merged.declarations.items()
        self._keys = {found: " ".join(key) for key, found in declared}
        self._pool = [found for found in self._keys if not isinstance(found, _TOLD_ELSEWHERE)]
        self._named = {found.own_name.span: found for found in self._pool if found.own_name}
        self._notes = {(n.kind, n.name): n.text for n in self._guide.notes if n.is_own}

    def book(self) -> Book:
        t, guide = self._t, self._guide
        [play] = self._take(nodes.Play)
        lines = list(_flattened(play.body))
        opening = list(takewhile(self._is_setting_up, lines))
        overview = tuple(Step(step.text.removesuffix(".")) for step in guide.how_to_play)
        sections: dict[str, Iterable[Entry]] = {
            "Goal": [Entry("goal", lines=(guide.goal,))],
            "Components": [*pieces.components(t), *pieces.places(t, guide)],
            "In brief": [Entry("brief", steps=overview)] * bool(t.game.rules.teaching.how_to_play),
            "Set-up": self._set_up(opening),
            "Playing": self._explained(Entry("play", steps=tuple(told(t, lines[len(opening) :])))),
            "Actions": self._entries(self._take(nodes.Action, self._needs_no_card)),
            "Reactions": self._reactions(),
            "Events": self._entries(self._take(nodes.Event)),
            "Combos": pieces.combo_tables(guide),
            "Cards": self._cards(),
            "Ending and scoring": self._entries(self._take(Declaration, _is_about_the_end)),
            "Options": self._entries(self._take(nodes.Option)),
        }
        filled = {title: tuple(entries) for title, entries in sections.items()}
        last = {title: filled.pop(title) for title in ("Ending and scoring", "Options")}
        filled |= {"Other rules": tuple(self._the_rest())} | last
        shown = (Section(title, tuple(filter(_says_something, e))) for title, e in filled.items())
        counts = [str(count) for count in self._game.player_counts]
        is_range = len(counts) > 2 and int(counts[-1]) - int(counts[0]) < len(counts)
        players = f"{counts[0]} to {counts[-1]}" if is_range else listing(counts, "or")
        players = f"For {players} player{'s' * (players != '1')}"
        return Book(self._game.title, players, guide.summary, tuple(s for s in shown if s.entries))

    def _take(self, kind: type[_Kind], fits: Callable[[_Kind], object] = bool) -> list[_Kind]:
        taken = [found for found in self._pool if isinstance(found, kind) and fits(found)]
        self._pool = [found for found in self._pool if found not in taken]
        return taken

    def _phase(self, line: Node) -> nodes.Phase | None:
        """The one that the line runs."""
        if isinstance(line, nodes.Call) and len(line.menu) == 1:
            found = self._named.get(getattr(self._t.names.thing(line.menu[0].name), "span", None))  # type: ignore[arg-type]
            return found if isinstance(found, nodes.Phase) else None
        return None

    def _is_setting_up(self, line: Node) -> bool:
        pending, seen = [line], set()
        for node in (node for each in pending for node in walk(each)):
            phase = self._phase(node)
            if isinstance(node, _PLAYING) or (isinstance(node, nodes.Call) and not phase):
                return False
            if phase and phase not in seen:
                seen.add(phase)
                pending.append(phase)
        return True

    def _set_up(self, lines: list[Node]) -> Iterator[Entry]:
        """A phase that is run nowhere else is told in place."""
        steps, remarks = list(pieces.starting_piles(self._t)), []
        mentions = list(self._game.rules.mentions.values())
        for line in lines:
            phase = self._phase(line)
            if (
                phase
                and not phase.parameters
                and mentions.count(self._t.names.thing(phase.name)) < 3
            ):
                self._take(nodes.Phase, partial(is_, phase))
                remarks.append(self._notes.get(("phase", phase.name.text), ""))
                steps += told(self._t, phase.body)
            else:
                steps += told(self._t, [line])
        yield from self._explained(
            Entry("set-up", remark=" ".join(remarks).strip(), steps=tuple(steps))
        )

    def _explained(self, entry: Entry) -> list[Entry]:
        """The entry, then the words and the phases that it is the first to speak of."""
        spoken = [self._named[span] for span in self._t.mentioned if span in self._named]
        self._t.mentioned.clear()
        entries = [entry]
        for found in sorted(
            dict.fromkeys(spoken), key=lambda each: isinstance(each, nodes.Routine)
        ):
            if found in self._pool and not isinstance(found, nodes.Option | nodes.Deck):
                is_announced = isinstance(found, nodes.Routine) and not isinstance(
                    found, nodes.Phase
                )
                if not is_announced:
                    self._pool.remove(found)
                    entries += self._entries([found])
        return entries

    def _entries(self, declarations: Iterable[Declaration]) -> Iterator[Entry]:
        for found in declarations:
            name = found.own_name.text if found.own_name else ""
            kind = "definition" if isinstance(found, nodes.Define) else found.word
            remark = self._notes.get((kind, name), "")
            yield from self._explained(rules.entry_for(self._t, found, self._keys[found], remark))

    def _face(self, found: Declaration) -> int | None:
        """The one card that it is about."""
        thing = self._t.names.thing(found.own_name)
        if isinstance(found, nodes.Routine):
            return getattr(thing, "face", None)
        if isinstance(found, nodes.OneCard):
            return cards.face_of(self._t, found)
        subject = getattr(getattr(found, "happening", None), "card", found.own_name)
        faces = getattr(self._t.names.thing(subject), "faces", ())
        return min(faces) if len(faces) == 1 and not isinstance(found, nodes.Deck) else None

    def _needs_no_card(self, routine: nodes.Routine) -> bool:
        return self._face(routine) is None

    def _reactions(self) -> Iterator[Entry]:
        self._take(nodes.Reactions)
        return self._with_reactions(self._take(nodes.Reaction, self._needs_no_card))

    def _with_reactions(self, reactions: list[nodes.Reaction]) -> Iterator[Entry]:
        if any(routine.kind == "reaction" for routine in self._game.rules.routines):
            yield rules.how_reactions_go(self._game.rules.reopens_reactions)
        yield from self._entries(reactions)

    def _cards(self) -> Iterator[Entry]:
        faces = self._game.rules.faces
        for deck in self._take(nodes.Deck):
            yield from pieces.card_tables(self._t, self._guide, deck)
            yield from self._entries(self._take(nodes.EveryCard))
            for number, face in enumerate(faces):
                if face.deck == deck.name.text:
                    own = self._take(Declaration, lambda found: self._face(found) == number)  # noqa: B023
                    yield from self._entries(own * (not face.is_removed))
        for note in self._guide.notes:
            if note.is_own and note.kind not in rules.KINDS_WITH_A_PLACE:
                line = f"{sentence(spaced(note.name))}: {note.text}"
                yield Entry(f"note {note.kind} {note.name}", lines=(line,), is_term=True)

    def _the_rest(self) -> Iterator[Entry]:
        """A phase, definition or phrase that nothing has spoken of is never used in play."""
        yield from self._entries(
            self._take(Declaration, lambda found: not _waits_to_be_used(found))
        )


def _waits_to_be_used(found: Declaration) -> bool:
    return isinstance(found, nodes.Phase | nodes.Define | nodes.NameList | nodes.Phrase)


def _flattened(lines: Iterable[Node]) -> Iterator[Node]:
    for line in lines:
        yield from _flattened(line.body) if isinstance(line, nodes.EarlierLines) else [line]


def _is_about_the_end(found: Declaration) -> bool:
    ends = nodes.Ending | nodes.FinalRound | nodes.Score | nodes.WinnerRanking | nodes.WinnerList
    return isinstance(found, ends)


def _says_something(entry: Entry) -> bool:
    return bool(entry.heading or entry.steps or entry.table or any(entry.lines))
