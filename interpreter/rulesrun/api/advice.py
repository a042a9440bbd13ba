"""What a player's cards make and how they rank, from nothing that the player can't see."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.engine.combos import Solution, solve
from rulesrun.engine.machine import begin_peeking, unrecorded_clone
from rulesrun.engine.play import shared_table
from rulesrun.engine.records import EVERYONE
from rulesrun.ir import appearance
from rulesrun.ir.things import Combos, Zone
from rulesrun.ir.types import ABSENT
from rulesrun.subset import Fault
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.wording.combos import explain

_MOST_HANDS_TRIED = 1_000
_MOVES_WATCHED = 300


class Adviser:
    """Cards are given by name. A hand too large to search makes nothing."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._faces = {face.name: index for index, face in enumerate(game.rules.faces)}
        self._meld_table = appearance.meld_table(game.rules)
        self._strength = appearance.strength(game.rules)
        self._top_rank = max(filter(None, appearance.ranks(game.rules)), default=None)

    def best_in_words(self, state: State, seat: int, names: Sequence[str]) -> str:
        """By each table of combos, using no more of the cards than will count."""
        found = []
        for table in self._game.rules.scoring_tables:
            size = min(len(names), self._cards_that_count(state, seat, table) or len(names))
            hands = list(islice(_hands_of(size, self._numbered(names)), _MOST_HANDS_TRIED + 1))
            if len(hands) > _MOST_HANDS_TRIED:
                continue
            with suppress(Fault):
                solutions = (self._solve(table, hand) for hand in hands)
                best = max(solutions, key=lambda solution: (solution.worth, solution.tie))
                if best.matches:
                    found.append(
                        f"Best {size}: " * (size < len(names)) + explain(table.table, best)
                    )
        return "; ".join(found)

    def melds(self, names: Sequence[str]) -> list[list[str]]:
        """The best split into combos, in a game whose players lay those down one by one."""
        faces = self._game.rules.faces
        with suppress(Fault):
            if self._meld_table:
                matches = self._solve(self._meld_table, self._numbered(names)).matches
                return [[faces[face].name for face in match.faces] for match in matches]
        return []

    def worth(self, names: Sequence[str]) -> int:
        """Of one meld."""
        with suppress(Fault):
            if self._meld_table:
                return self._solve(self._meld_table, self._numbered(names)).worth
        return 0

    def trumps(self, state: State) -> list[str]:
        """The cards that play has raised above every printed rank, weakest first."""
        if self._strength is None or self._top_rank is None:
            return []
        m = unrecorded_clone(shared_table(state.play))
        program = m.program
        values = zip(m.values, program.first_values, program.audiences, strict=True)
        in_sight = [value if seen == EVERYONE else first for value, first, seen in values]
        strength_of = self._game.build.module.names[f"f{self._strength.id}"]
        rankings = []
        for counters in (in_sight, program.first_values):
            m.values = counters
            begin_peeking(m)
            try:
                rankings.append(
                    {(strength_of(m, ABSENT, c), m.faces[c]) for c in range(len(m.where))}
                )
            except Fault:
                rankings.append(set())
        now, at_first = rankings
        # Until trump is named, a definition's answers may mean nothing.
        if now == at_first:
            return []
        faces = self._game.rules.faces
        return [faces[face].name for power, face in sorted(now) if power > self._top_rank]

    def _numbered(self, names: Sequence[str]) -> list[int]:
        return sorted(self._faces[name] for name in names)

    def _solve(self, table: Combos, faces: list[int]) -> Solution:
        return solve(self._game.build.program.combos[table.id], faces)

    def _cards_that_count(self, state: State, seat: int, table: Combos) -> int | None:
        zone, size = self._showings.get(table, (None, None))
        m = state.play.m
        is_choosing = zone and state.current_player == seat and state.kind_of_decision == "choose"
        if zone and is_choosing and m.into == zone.base + seat and not m.zones[m.into]:
            return m.most
        return size

    @cached_property
    def _showings(self) -> dict[Combos, tuple[Zone, int]]:
        """Whether such choices add up in their zone is seen by watching a random game."""
        found = appearance.showings(self._game.rules)
        pick = random.Random(0).choice
        with suppress(RulesError):
            state = self._game.new_state(0)
            while found and not state.is_over and state.decisions < _MOVES_WATCHED:
                state.apply(pick(state.legal_moves()))
                piles = state.play.m.zones
                found = {t: (z, n) for t, (z, n) in found.items() if len(piles[z.base]) <= n}
        return found


def _hands_of(size: int, faces: list[int]) -> Iterator[list[int]]:
    """Each different hand of that size, once."""
    kinds = list(Counter(faces).items())
    waiting: list[tuple[int, int, list[int]]] = [(0, len(faces), [])]
    while waiting:
        place, left, hand = waiting.pop()
        if (wanted := size - len(hand)) == 0:
            yield hand
            continue
        face, copies = kinds[place]
        for taken in range(max(0, wanted - left + copies), min(copies, wanted) + 1):
            waiting.append((place + 1, left - copies, hand + [face] * taken))
