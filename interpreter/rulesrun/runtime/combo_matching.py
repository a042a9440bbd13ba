"""Finds every way that a hand can make a recipe.

Each term is filled from the whole hand by a pruned search, and then the fillings that share no
card are joined. A wild stands for a copy of any one card that its term accepts, so its values in
different columns always agree with each other. Searches keep their own stacks, and pay for time
and memory out of a budget.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rulesrun.check.combo_model import ComboTable, Recipe, Term
from rulesrun.runtime.faults import Fault

Faces = tuple[int, ...]
Tie = tuple[int, ...]
# Faces, each with its number of copies.
Pool = list[tuple[int, int]]
# The sorted faces, their tie, and whether any is a natural card.
Filling = tuple[Faces, Tie, bool]

# What a step buys. Long selections and wide tallies cost more, which bounds memory too.
CARDS_PER_STEP = 8
BITS_PER_STEP = 256
STEPS_TO_KEEP = 2


class Match(NamedTuple):
    worth: int
    tie: tuple[int, ...]
    recipe: int
    faces: tuple[int, ...]


class Budget:
    """The steps left for one search."""

    __slots__ = ("cards", "left", "table")

    def __init__(self, steps: int, table: str, cards: int) -> None:
        self.left = steps
        self.table = table
        self.cards = cards

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Fault(
                f"These {self.cards:,} cards can make the combos of {self.table} "
                "in too many ways to try them all.",
                "Look for combos among fewer cards, or make the combos need something narrower: "
                "an exact number of cards, named cards, or cards with something the same.",
            )


class Tally:
    """Packs a count of each face into one integer, with a guard bit above each count.

    Taking `cards` from `held` is then one subtraction, which clears a guard if any is lacking.
    """

    def __init__(self, counts: Mapping[int, int], budget: Budget) -> None:
        self.width = max(counts.values()).bit_length() + 1
        self.steps = 1 + self.width * len(counts) // BITS_PER_STEP
        budget.spend(self.steps * len(counts) // CARDS_PER_STEP)
        self.units = {face: 1 << place * self.width for place, face in enumerate(counts)}
        self.guards = sum(self.units.values()) << self.width - 1
        self.held = sum(self.units[face] * count for face, count in counts.items())
        self._budget = budget

    def pack(self, faces: Faces) -> int:
        self._budget.spend(self.steps * (1 + len(faces) // CARDS_PER_STEP))
        return sum(map(self.units.__getitem__, faces))


class TermMatcher:
    def __init__(self, term: Term, table: ComboTable) -> None:
        self.term = term
        self._wild = table.wild
        self._distinct = term.different + ((term.running,) if term.running else ())
        columns = term.same + self._distinct + ((term.total[0],) if term.total else ())
        self.has_pattern = bool(columns)
        accepted = [
            face for face in sorted(term.faces) if all(c[face] is not None for c in columns)
        ]
        # Cards can go together only if they are of one family: equal in every `same` column.
        self.family = {face: tuple(c[face] for c in term.same) for face in accepted}
        self._position = {f: term.running[f] or 0 for f in accepted} if term.running else {}
        self._amount = {f: term.total[0][f] or 0 for f in accepted} if term.total else {}
        self._least_amount = min(self._amount.values(), default=0)
        self._most_amount = max(self._amount.values(), default=0)

        self._tie: dict[int, int] = {}
        if table.ties is not None:
            column = term.running or table.ties
            blank = min([0, *(value - 1 for value in column if value is not None)])
            self._tie = {f: blank if (v := column[f]) is None else v for f in accepted}
            self._tie |= dict.fromkeys(table.wild - set(accepted), blank)
            if not self.has_pattern:
                best = max((self._tie[face] for face in accepted), default=blank)
                self._tie |= dict.fromkeys(table.wild, best)

        # Cards with equal traits are interchangeable in this term.
        self.traits = {f: (self._tie.get(f), *(c[f] for c in columns)) for f in accepted}
        self._stand_ins: dict[object, list[int]] = {}
        if table.wild:
            unlike = {traits: face for face, traits in self.traits.items()}.values()
            for face in sorted(unlike, key=lambda face: -self._tie.get(face, 0)):
                self._stand_ins.setdefault(self.family[face], []).append(face)

    def fillings(
        self, counts: Mapping[int, int], most: int, fullest: bool, budget: Budget
    ) -> list[Filling]:
        """Each way to fill the term; with `fullest`, only with as many cards as will go in."""
        budget.spend(1 + len(counts) // CARDS_PER_STEP)
        wilds: Pool = []
        families: dict[object, Pool] = {}
        for face, count in counts.items():
            if face in self._wild:
                (wilds if self.has_pattern else families.setdefault((), [])).append((face, count))
            elif face in self.family:
                families.setdefault(self.family[face], []).append((face, count))
        spare = sum(count for _, count in wilds)

        found: list[Filling] = []
        least = self.term.least
        if least <= spare:
            found += self._completed((), wilds, least, min(most, spare), budget)
        for pool in families.values():
            available = spare + sum(count for _, count in pool)
            if available < least:
                continue
            fewest = max(least, min(most, available)) if fullest else least
            for chosen in self._naturals(pool, max(1, fewest - spare), most, spare, budget):
                size = len(chosen)
                found += self._completed(
                    chosen, wilds, max(0, fewest - size), min(spare, most - size), budget
                )
        return found

    def _naturals(
        self, pool: Pool, least: int, most: int, spare: int, budget: Budget
    ) -> Iterator[Faces]:
        """The selections from one family that `spare` wilds might make into the pattern."""
        position, amount = self._position, self._amount
        if not self._distinct and not amount:
            yield from selections(pool, least, most, budget)
            return
        if order := position or amount:
            pool = sorted(pool, key=lambda entry: order[entry[0]])
        ceiling = self.term.total[1] if self.term.total and self._least_amount >= 0 else None
        after = _copies_from(pool)
        stack: list[tuple[int, Faces, int]] = [(0, (), 0)]
        while stack:
            start, chosen, total = stack.pop()
            size = len(chosen)
            if size >= least:
                yield chosen
            if size >= most:
                continue
            for index in range(start, len(pool)):
                face, count = pool[index]
                if size + after[index] < least:
                    break
                if position and chosen and position[face] - position[chosen[0]] > size + spare:
                    break
                budget.spend(1 + size // CARDS_PER_STEP)
                if any(c[face] == c[other] for c in self._distinct for other in chosen):
                    continue
                for copies in range(1, min(1 if self._distinct else count, most - size) + 1):
                    grown = total + copies * amount.get(face, 0)
                    if ceiling is not None and grown > ceiling:
                        break
                    budget.spend((size + copies) // CARDS_PER_STEP + (copies > 1))
                    stack.append((index + 1, chosen + (face,) * copies, grown))

    def _completed(
        self, chosen: Faces, wilds: Pool, least: int, most: int, budget: Budget
    ) -> Iterator[Filling]:
        """The fillings made of `chosen` and from `least` to `most` wilds."""
        natural = any(face in self.family for face in chosen) or not self._wild.issuperset(chosen)
        for number in range(least, most + 1):
            if number:
                tie = self._best_tie(chosen, number, budget)
            else:
                tie = self._tie_of(chosen) if self._could_fit(chosen, 0) else None
            if tie is not None:
                for extra in selections(wilds, number, number, budget) if number else [()]:
                    budget.spend(STEPS_TO_KEEP + (len(chosen) + number) // CARDS_PER_STEP)
                    yield tuple(sorted(chosen + extra)), tie, natural

    def _best_tie(self, chosen: Faces, wilds: int, budget: Budget) -> Tie | None:
        """Tries what the wilds could stand for, best first. None if nothing makes the pattern."""
        size = len(chosen) + wilds
        steps = 1 + size // CARDS_PER_STEP
        budget.spend(steps)
        if not self._could_fit(chosen, wilds):
            return None
        best: Tie | None = None
        for family in [self.family[chosen[0]]] if chosen else self._stand_ins:
            stand_ins = self._stand_ins[family]
            stack = [(0, chosen)]
            while stack:
                budget.spend(steps)
                index, faces = stack.pop()
                lacking = size - len(faces)
                hope = self._tie_of(faces + (stand_ins[index],) * lacking)
                if best is not None and hope <= best:
                    continue
                if index + 1 < len(stand_ins):
                    stack.append((index + 1, faces))
                faces += (stand_ins[index],)
                if self._could_fit(faces, lacking - 1):
                    if lacking == 1:
                        best = hope
                    else:
                        stack.append((index, faces))
        return best

    def _could_fit(self, faces: Faces, lacking: int) -> bool:
        """Exact when no card is lacking; otherwise False only if no cards could complete it."""
        if self.term.total:
            short = self.term.total[1] - sum(map(self._amount.__getitem__, faces))
            if not lacking * self._least_amount <= short <= lacking * self._most_amount:
                return False
        for column in self._distinct:
            if len({column[face] for face in faces}) < len(faces):
                return False
        if self._position and faces:
            positions = [self._position[face] for face in faces]
            return max(positions) - min(positions) < len(faces) + lacking
        return True

    def _tie_of(self, faces: Faces) -> Tie:
        return tuple(sorted(map(self._tie.__getitem__, faces), reverse=True)) if self._tie else ()


class RecipeMatcher:
    def __init__(self, table: ComboTable, index: int) -> None:
        self.index = index
        self.recipe: Recipe = table.recipes[index]
        self.terms = [TermMatcher(term, table) for term in self.recipe.terms]
        self._wild = table.wild
        self._least = sum(term.least for term in self.recipe.terms)
        self._longest = any(term.longest for term in self.recipe.terms)
        # Where any card of the family can join a match, the longest are simply the fullest.
        self._fullest = (
            self._longest
            and len(self.terms) == 1
            and not any(t.different or t.running or t.total for t in self.recipe.terms)
        )

    def scopes(self) -> list[set[int]]:
        """Sets of faces such that each match lies within exactly one."""
        if len(self.terms) != 1:
            return [set(self._wild).union(*(term.family for term in self.terms))]
        scopes: dict[object, set[int]] = {} if self.terms[0].has_pattern else {(): set(self._wild)}
        for face, family in self.terms[0].family.items():
            scopes.setdefault(family, set(self._wild)).add(face)
        return list(scopes.values())

    def traits(self, face: int) -> object:
        """All that the recipe can tell about a card."""
        column = self.recipe.worth_column
        by_term = tuple(term.traits.get(face) for term in self.terms)
        return face in self._wild, column and column[face], by_term

    def matches(self, counts: Mapping[int, int], budget: Budget) -> list[Match]:
        """Each distinct match with its best tie, in order of faces."""
        slack = sum(counts.values()) - self._least
        if slack < 0 or not counts:
            return []
        by_term: dict[TermMatcher, list[Filling]] = {}
        # A pattern usually fails, and then the many ways to add any cards are never listed.
        for term in sorted(self.terms, key=lambda term: not term.has_pattern):
            most = min(term.term.most, term.term.least + slack)
            by_term[term] = term.fillings(counts, most, self._fullest, budget)
            if not by_term[term]:
                return []
        fillings = [by_term[term] for term in self.terms]
        joined = fillings[0] if len(fillings) == 1 else _join(fillings, counts, budget)
        ties = {faces: tie for faces, tie, natural in joined if natural}
        kept = _longest(ties, counts, budget) if self._longest and not self._fullest else ties
        return [Match(self._worth(faces), ties[faces], self.index, faces) for faces in sorted(kept)]

    def _worth(self, faces: Faces) -> int:
        worth = self.recipe.worth + self.recipe.per_card * len(faces)
        if column := self.recipe.worth_column:
            worth += sum(column[face] or 0 for face in faces)
        return worth


def find_matches(matchers: Iterable[RecipeMatcher], hand: Faces, budget: Budget) -> list[Match]:
    counts = Counter(hand)
    return [match for matcher in matchers for match in matcher.matches(counts, budget)]


def selections(pool: Pool, least: int, most: int, budget: Budget) -> Iterator[Faces]:
    """Each distinct choice of from `least` to `most` cards."""
    after = _copies_from(pool)
    stack: list[tuple[int, Faces]] = [(0, ())]
    while stack:
        start, chosen = stack.pop()
        size = len(chosen)
        if size >= least:
            yield chosen
        if size >= most:
            continue
        for index in range(start, len(pool)):
            face, count = pool[index]
            if size + after[index] < least:
                break
            fewest = max(1, least - size - after[index + 1])
            for copies in range(fewest, min(count, most - size) + 1):
                budget.spend(1 + (size + copies) // CARDS_PER_STEP)
                stack.append((index + 1, chosen + (face,) * copies))


def _copies_from(pool: Pool) -> list[int]:
    """For each place in the pool, how many cards lie there or later."""
    totals = [0]
    for _, count in reversed(pool):
        totals.append(totals[-1] + count)
    return totals[::-1]


def _join(by_term: list[list[Filling]], counts: Mapping[int, int], budget: Budget) -> list[Filling]:
    """Takes a filling for each term, sharing no card, and keeps the best tie for equal cards."""
    tally = Tally(counts, budget)
    guards = tally.guards
    partial: dict[tuple[int, bool], Filling] = {(tally.held | guards, False): ((), (), False)}
    for fillings in by_term:
        packed = [(tally.pack(filling[0]), filling) for filling in fillings]
        grown: dict[tuple[int, bool], Filling] = {}
        for (left, _), (faces, tie, natural) in partial.items():
            budget.spend(tally.steps * len(packed))
            for cards, (more_faces, more_tie, more_natural) in packed:
                if (left - cards) & guards == guards:
                    budget.spend(STEPS_TO_KEEP + (len(faces) + len(more_faces)) // CARDS_PER_STEP)
                    key = (left - cards, natural or more_natural)
                    if key not in grown or tie + more_tie > grown[key][1]:
                        grown[key] = (faces + more_faces, tie + more_tie, key[1])
        partial = grown
    return [(tuple(sorted(faces)), tie, natural) for faces, tie, natural in partial.values()]


def _longest(found: Iterable[Faces], counts: Mapping[int, int], budget: Budget) -> list[Faces]:
    """Drops each selection that lies within another."""
    tally = Tally(counts, budget)
    guards = tally.guards
    kept: dict[int, Faces] = {}
    for faces in sorted(found, key=len, reverse=True):
        cards = tally.pack(faces)
        budget.spend(tally.steps * len(kept) // CARDS_PER_STEP)
        if not any((larger - cards) & guards == guards for larger in kept):
            kept[cards | guards] = faces
    return list(kept.values())
