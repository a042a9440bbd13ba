"""Lays out the lenses through which the engine looks at a hand, and the words that count cards."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from rulesrun.engine.combos.model import NO_KIND, Counter, Lens, Recipe, Survey
from rulesrun.engine.combos.piles import WORD_BITS

# Faces that are counted together, in order.
Kind = tuple[int, ...]


def survey(
    recipes: list[Recipe],
    scopes: list[list[frozenset[int]]],
    copies: Sequence[int],
    strongest_only: bool,
) -> Survey:
    """A lens for each scope of each recipe. Recipes that see the same kinds share one."""
    sharing: dict[tuple[Kind, ...], list[Recipe]] = {}
    for recipe, its_scopes in zip(recipes, scopes, strict=True):
        for scope in its_scopes:
            faces = sorted(scope)
            kinds = _alike(recipe, faces) if strongest_only else tuple(zip(faces, strict=True))
            sharing.setdefault(kinds, []).append(recipe)

    first_bit = len(sharing).bit_length()
    words: list[_Word] = []
    lenses, wide = [], []
    for number, (kinds, its_recipes) in enumerate(sharing.items()):
        lens = Lens(number, its_recipes, [NO_KIND] * len(copies), [], 0, 0)
        lenses.append(lens)
        for kind in kinds:
            for face in kind:
                lens.kind[face] = kind[0]
        widths = {kind: (sum([copies[f] for f in kind]) or 1).bit_length() for kind in kinds}
        if first_bit + sum(widths.values()) > WORD_BITS:
            wide.append(lens)
            continue
        word = next((word for word in words if word.has_room(widths)), None)
        if word is None:
            words.append(word := _Word(len(copies), first_bit))
        word.add(lens, widths)
    return Survey(lenses, [word.counter for word in words], wide, strongest_only)


def _alike(recipe: Recipe, faces: list[int]) -> tuple[Kind, ...]:
    """Groups the faces that the recipe can't tell apart."""
    traits = [[recipe.card_worth[face] if recipe.card_worth else 0 for face in faces]]
    for term in recipe.terms:
        columns = [term.tie]
        if pattern := term.pattern:
            columns += [pattern.family, *pattern.distinct, pattern.amount]
        traits.append([term.wild[face] for face in faces])
        traits.append([term.accepts[face] for face in faces])
        # The cards that a term does not accept are all one to it.
        traits += [[c[face] if term.accepts[face] else 0 for face in faces] for c in columns if c]
    kinds: dict[Hashable, list[int]] = {}
    for face, its_traits in zip(faces, zip(*traits, strict=True), strict=True):
        kinds.setdefault(its_traits, []).append(face)
    return tuple(map(tuple, kinds.values()))


class _Word:
    """A Counter that is being filled. Lenses that see the same kind share its count."""

    def __init__(self, faces: int, first_bit: int) -> None:
        self.counter = Counter([0] * faces, 0, [])
        self._next_bit = first_bit
        self._bits: dict[Kind, int] = {}

    def has_room(self, widths: dict[Kind, int]) -> bool:
        needed = sum([width for kind, width in widths.items() if kind not in self._bits])
        return self._next_bit + needed <= WORD_BITS

    def add(self, lens: Lens, widths: dict[Kind, int]) -> None:
        lens.bits = [0] * len(lens.kind)
        for kind, width in widths.items():
            if kind not in self._bits:
                self._bits[kind] = (1 << width) - 1 << self._next_bit
                for face in kind:
                    self.counter.units[face] += 1 << self._next_bit
                self._next_bit += width
                self.counter.edges |= 1 << self._next_bit
            lens.bits[kind[0]] = self._bits[kind]
            lens.mask |= self._bits[kind]
        least = min(recipe.least for recipe in lens.recipes)
        most_for_a_bit = 1 << max([1, *widths.values()]) - 1
        lens.fewest_bits = -(-least // most_for_a_bit)
        self.counter.lenses.append(lens)
