"""Values a hand by a combo table.

Whole hands seldom come round again, but their parts do. So the table is split into lenses, each
a set of cards that some recipes draw on, such as one family of a `same` column, and the matches
seen through each lens are remembered. When only the best match counts, a lens also merges the
cards that its recipes cannot tell apart. The best partition is found by dynamic programming over
the cards still unused. What is remembered never changes a result, nor whether the budget runs out.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from math import comb, prod
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from rulesrun.check.combo_model import ComboTable
from rulesrun.runtime.combo_matching import (
    CARDS_PER_STEP,
    STEPS_TO_KEEP,
    Budget,
    Faces,
    Match,
    RecipeMatcher,
    Tally,
    Tie,
    find_matches,
)
from rulesrun.runtime.faults import Fault
from rulesrun.syntax import limits

__all__ = ["Match", "Solution", "Solver"]

# Lenses count each kind of card in a few bits of one integer. Past these sizes they don't pay.
COUNT_BITS = 6
MOST_COPIES = (1 << COUNT_BITS) - 1
MOST_KINDS = 600
MOST_LENSES = 150
# Entries and the matches in them, for each cache.
CACHE_SIZE = 50_000

Value = TypeVar("Value")
# A list of matches that shares its tail with others.
Chain = tuple[Match, "Chain"] | None


class Solution(NamedTuple):
    worth: int
    tie: tuple[int, ...]
    matches: tuple[Match, ...]


NOTHING = Solution(0, (), ())
_by_recipe = attrgetter("recipe", "faces")
_by_strength = attrgetter("worth", "tie")


class Solver:
    def __init__(self, table: ComboTable) -> None:
        self.table = table
        self._matchers = [RecipeMatcher(table, index) for index in range(len(table.recipes))]
        self._exclusive = [recipe.exclusive for recipe in table.recipes]
        self._solutions: _Cache[Solution] = _Cache()

    def solve(self, hand: Faces) -> Solution:
        """What the hand, a sorted tuple of faces, is worth, and by which combos."""
        if self.table.mode == "single":
            return self._solve_single(hand)
        seen = self._exact.look(hand)
        if seen is None:
            budget = self._budget(hand)
            return self._score(find_matches(self._matchers, hand, budget), hand, budget)
        cards_in_matches, found = seen
        if not found:
            return NOTHING
        solution = self._solutions.entries.get(cards_in_matches)
        if solution is None:
            solution = self._score(sorted(found, key=_by_recipe), hand, self._budget(hand))
            self._solutions.keep(cards_in_matches, solution, solution.matches)
        return solution

    def matches(self, hand: Faces) -> tuple[Match, ...]:
        """Each distinct match with its best tie, in order of recipe and then of faces."""
        seen = self._exact.look(hand)
        if seen is None:
            return tuple(find_matches(self._matchers, hand, self._budget(hand)))
        return tuple(sorted(seen[1], key=_by_recipe))

    def explain(self, solution: Solution) -> str:
        if not solution.matches:
            return "no combo 0"
        recipes = self.table.recipes
        if self.table.mode == "single" and self.table.ties is not None:
            return recipes[solution.matches[0].recipe].name
        text = " + ".join(f"{recipes[m.recipe].name} {m.worth}" for m in solution.matches)
        return text if len(solution.matches) == 1 else f"{text} = {solution.worth}"

    @cached_property
    def _exact(self) -> _Lenses:
        return _Lenses(self.table, self._matchers, None)

    @cached_property
    def _merged(self) -> _Lenses:
        return _Lenses(self.table, self._matchers, self._strongest)

    def _budget(self, hand: Faces) -> Budget:
        return Budget(limits.COMBO_SEARCH, self.table.name, len(hand))

    def _rank(self, match: Match) -> tuple[bool, int, Tie, int]:
        return self._exclusive[match.recipe], match.worth, match.tie, -match.recipe

    def _strongest(self, found: Sequence[Match]) -> list[Match]:
        best = max(map(self._rank, found), default=None)
        return [match for match in found if self._rank(match) == best]

    def _solve_single(self, hand: Faces) -> Solution:
        seen = self._merged.look(hand)
        if seen is None:
            found = self._strongest(find_matches(self._matchers, hand, self._budget(hand)))
        else:
            found = seen[1] if len(seen[1]) < 2 else self._strongest(seen[1])
            found = [self._merged.in_hand(match, hand) for match in found]
        if not found:
            return NOTHING
        best = min(found)
        return Solution(best.worth, best.tie, (best,))

    def _score(self, found: list[Match], hand: Faces, budget: Budget) -> Solution:
        if any(self._exclusive[match.recipe] for match in found):
            chosen = [max(found, key=self._rank)]
        elif self.table.mode == "every":
            chosen = _with_copies(found, Counter(hand), budget)
        else:
            chosen = _best_partition(found, hand, self.table.reusable, budget)
        chosen.sort(key=_by_recipe)
        chosen.sort(key=_by_strength, reverse=True)
        tie = tuple([value for match in chosen for value in match.tie])
        return Solution(sum([match.worth for match in chosen]), tie, tuple(chosen))


class _Cache(Generic[Value]):
    """Forgets everything when it is full, so that a hit is a bare dictionary look-up."""

    def __init__(self) -> None:
        self.entries: dict[int, Value] = {}
        self._size = 0

    def keep(self, key: int, value: Value, matches: Iterable[Match]) -> None:
        size = 1 + sum([1 + len(match.faces) // CARDS_PER_STEP for match in matches])
        if self._size + size > CACHE_SIZE:
            self.entries.clear()
            self._size = 0
        self._size += size
        self.entries[key] = value


class _Lenses:
    """Remembered matches for the parts of a hand.

    A kind is a set of faces that share a count. It is a single face unless `shortlist` is given,
    which picks the matches worth remembering; those then name each kind by its first face.
    """

    def __init__(
        self,
        table: ComboTable,
        matchers: list[RecipeMatcher],
        shortlist: Callable[[list[Match]], list[Match]] | None,
    ) -> None:
        self._name = table.name
        self._shortlist = shortlist
        # For each part of a hand: a mask of the counts that its matches use, and the matches.
        self._cache: _Cache[tuple[int, Sequence[Match]]] = _Cache()
        self._codes: defaultdict[int, int] = defaultdict(int)
        self._first_of_kind: list[dict[int, int]] = [{} for _ in matchers]
        self._lenses: dict[int, list[RecipeMatcher]] = {}
        self._usable = self._split(matchers)

    def _split(self, matchers: list[RecipeMatcher]) -> bool:
        units: dict[Faces, int] = {}
        by_counts: dict[int, list[RecipeMatcher]] = {}
        for matcher in matchers:
            for scope in matcher.scopes():
                kinds: dict[object, list[int]] = {}
                for face in sorted(scope):
                    traits = matcher.traits(face) if self._shortlist else face
                    kinds.setdefault(traits, []).append(face)
                mask = 0
                for kind in kinds.values():
                    unit = units.setdefault(tuple(kind), 1 << COUNT_BITS * len(units))
                    if len(units) > MOST_KINDS:
                        return False
                    mask |= unit * MOST_COPIES
                    self._first_of_kind[matcher.index] |= dict.fromkeys(kind, kind[0])
                by_counts.setdefault(mask, []).append(matcher)
        if len(by_counts) > MOST_LENSES:
            return False
        for faces, unit in units.items():
            for face in faces:
                self._codes[face] += unit
        # A bit for each lens, above the counts and always set, keeps their cache keys apart.
        self._marks = 0
        for place, (mask, sharing) in enumerate(by_counts.items()):
            mark = 1 << COUNT_BITS * len(units) + place
            self._marks |= mark
            self._lenses[mask | mark] = list(dict.fromkeys(sharing))
        self._firsts = [kind[0] for kind in units]
        return True

    def look(self, hand: Faces) -> tuple[int, list[Match]] | None:
        """The counts of the cards that are in matches, and the matches. None if it is too much."""
        if len(hand) > MOST_COPIES or not self._usable:
            return None
        counts = sum(map(self._codes.__getitem__, hand), self._marks)
        known = self._cache.entries
        used = 0
        found: list[Match] = []
        for lens in self._lenses:
            entry = known.get(counts & lens) or self._learn(lens, counts & lens)
            if entry is _NO_MATCHES:
                continue
            if entry is None:
                return None
            used |= entry[0]
            found += entry[1]
        return counts & used, found

    def _learn(self, lens: int, key: int) -> tuple[int, Sequence[Match]] | None:
        cards: list[int] = []
        counts = key & ~self._marks
        while counts:
            place = (counts.bit_length() - 1) // COUNT_BITS
            copies, counts = divmod(counts, 1 << place * COUNT_BITS)
            cards += [self._firsts[place]] * copies
        # An equal share for each lens bounds the whole, however many are already known.
        budget = Budget(limits.COMBO_SEARCH // len(self._lenses), self._name, len(cards))
        try:
            found = find_matches(self._lenses[lens], tuple(sorted(cards)), budget)
        except Fault:
            return None
        used = 0
        if self._shortlist:
            found = self._shortlist(found)
        else:
            faces = {face for match in found for face in match.faces}
            used = sum(self._codes[face] for face in faces) * MOST_COPIES
        entry = (used, tuple(found)) if found else _NO_MATCHES
        self._cache.keep(key, entry, found)
        return entry

    def in_hand(self, match: Match, hand: Faces) -> Match:
        """A match of kinds, made with the hand's first cards of those kinds."""
        first_of_kind = self._first_of_kind[match.recipe]
        wanted = list(match.faces)
        faces = []
        for face in hand:
            kind = first_of_kind.get(face, -1)
            if kind in wanted:
                wanted.remove(kind)
                faces.append(face)
        return Match(match.worth, match.tie, match.recipe, tuple(faces))


_NO_MATCHES: tuple[int, Sequence[Match]] = (0, ())


def _with_copies(found: list[Match], counts: Mapping[int, int], budget: Budget) -> list[Match]:
    """Each match, once for every set of physical cards that makes it."""
    repeated: list[Match] = []
    for match in found:
        ways = prod(comb(counts[face], match.faces.count(face)) for face in set(match.faces))
        budget.spend(ways * (1 + len(match.tie) // CARDS_PER_STEP))
        repeated += [match] * ways
    return repeated


def _best_partition(
    found: list[Match], hand: Faces, reusable: frozenset[int], budget: Budget
) -> list[Match]:
    chosen: list[Match] = []
    # Of the matches that use up the same cards, only the strongest can matter.
    options: dict[Faces, Match] = {}
    for match in found:
        if match.worth > 0:
            needs = match.faces
            if reusable:
                needs = tuple(face for face in needs if face not in reusable)
            if not needs:
                chosen.append(match)
            elif needs not in options or _by_strength(match) > _by_strength(options[needs]):
                options[needs] = match
    counts = Counter(hand)
    for rivals in _rival_groups(options):
        if len(rivals) == 1:
            needs = rivals[0]
            chosen += [options[needs]] * min([counts[f] // needs.count(f) for f in set(needs)])
        else:
            chosen += _best_among({needs: options[needs] for needs in rivals}, counts, budget)
    return chosen


def _rival_groups(options: Iterable[Faces]) -> list[list[Faces]]:
    """Splits the options into groups that share no card, and so can be solved apart."""
    linked: dict[int, set[int]] = {}
    for needs in options:
        group = linked.setdefault(needs[0], {needs[0]})
        for face in needs:
            if face not in group:
                other = linked.get(face) or {face}
                if len(other) > len(group):
                    group, other = other, group
                group |= other
                linked[face] = group
                for member in other:
                    linked[member] = group
    groups: dict[int, list[Faces]] = {}
    for needs in options:
        groups.setdefault(id(linked[needs[0]]), []).append(needs)
    return list(groups.values())


def _best_among(
    options: dict[Faces, Match], counts: Mapping[int, int], budget: Budget
) -> list[Match]:
    """The most worth, then the fewest combos, then the strongest combos.

    From each set of unused cards, the last face either goes into a match or is left over.
    Either lowers the tally, so by going from the highest down each is settled when reached.
    """
    faces = sorted({face for needs in options for face in needs})
    tally = Tally({face: counts[face] for face in faces}, budget)
    guards, width = tally.guards, tally.width
    ending_at: list[list[tuple[int, int, Match | None]]] = [[] for _ in faces]
    # One number ranks both aims: a combo costs 1, which never outweighs a point of worth.
    scale = budget.cards + 1
    for needs, option in options.items():
        cards = tally.pack(needs)
        ending_at[(cards.bit_length() - 1) // width].append(
            (cards, option.worth * scale - 1, option)
        )
    has_ties = any(option.tie for option in options.values())

    best: dict[int, tuple[int, Chain]] = {tally.held: (0, None)}
    waiting = [-tally.held]
    while left := -heappop(waiting):
        score, chain = best.pop(left)
        place = (left.bit_length() - 1) // width
        leftovers = left >> place * width << place * width
        budget.spend(tally.steps * (1 + len(ending_at[place])))
        for cards, gain, match in (*ending_at[place], (leftovers, 0, None)):
            rest = (left | guards) - cards
            if rest & guards != guards:
                continue
            rest ^= guards
            longer = (match, chain) if match else chain
            rival = best.get(rest)
            if rival is None:
                budget.spend(STEPS_TO_KEEP)
                heappush(waiting, -rest)
            elif score + gain < rival[0] or (
                score + gain == rival[0] and not (has_ties and _stronger(longer, rival[1], budget))
            ):
                continue
            best[rest] = (score + gain, longer)
    return _unchained(best[0][1])


def _stronger(one: Chain, other: Chain, budget: Budget) -> bool:
    """Compares two chains of equal length, strongest combo first. A shared tail can't matter."""
    ones, others = [], []
    while one and other and one is not other:
        ones.append(_by_strength(one[0]))
        others.append(_by_strength(other[0]))
        one, other = one[1], other[1]
    budget.spend(len(ones) // 2)
    return sorted(ones, reverse=True) > sorted(others, reverse=True)


def _unchained(chain: Chain) -> list[Match]:
    matches = []
    while chain:
        match, chain = chain
        matches.append(match)
    return matches
