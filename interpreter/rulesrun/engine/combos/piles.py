"""Two ways to hold cards whose order does not matter: as piles of copies, and packed into words."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.combos.budget import BITS_PER_STEP, CARDS_PER_STEP, Budget

WORD_BITS = 62


@define
class Pile:
    face: int
    copies: int


def piles_of(faces: list[int]) -> list[Pile]:
    """The faces must be in order."""
    piles: list[Pile] = []
    for face in faces:
        if piles and piles[-1].face == face:
            piles[-1].copies += 1
        else:
            piles.append(Pile(face, 1))
    return piles


def size_of(piles: list[Pile]) -> int:
    size = 0
    for pile in piles:
        size += pile.copies
    return size


@define
class Tally:
    """Packs a count of each of some faces into words, the first face highest.

    Each count has a guard bit above it. Taking cards away is then a subtraction for each word,
    which clears a guard if any card is lacking.
    """

    faces: list[int]
    width: int
    per_word: int
    guards: int
    # All the cards, packed.
    whole: list[int]
    # What it costs to go through the words once.
    steps: int

    def pack(self, faces: list[int], budget: Budget) -> list[int]:
        budget.spend(self.steps * (1 + len(faces) // CARDS_PER_STEP))
        cards = [0] * len(self.whole)
        for face in faces:
            self.add(cards, self.faces.index(face), 1)
        return cards

    def add(self, cards: list[int], place: int, copies: int) -> None:
        cards[place // self.per_word] += copies << self._shift(place)

    def holds(self, cards: list[int], part: list[int]) -> bool:
        guards = self.guards
        for index, word in enumerate(part):
            if ((cards[index] | guards) - word) & guards != guards:
                return False
        return True

    def first_place(self, cards: list[int]) -> int:
        """Where in `faces` the first of the cards is. Past the end if there are none."""
        for index, word in enumerate(cards):
            if word:
                return (index + 1) * self.per_word - 1 - (word.bit_length() - 1) // self.width
        return len(self.faces)

    def copies_at(self, cards: list[int], place: int) -> int:
        return cards[place // self.per_word] >> self._shift(place) & (1 << self.width) - 1

    def _shift(self, place: int) -> int:
        return (self.per_word - 1 - place % self.per_word) * self.width


def tally_of(piles: list[Pile], budget: Budget) -> Tally:
    width = max(pile.copies for pile in piles).bit_length() + 1
    per_word = WORD_BITS // width
    steps = 1 + width * len(piles) // BITS_PER_STEP
    budget.spend(steps * len(piles) // CARDS_PER_STEP)
    guards = ((1 << width * per_word) - 1) // ((1 << width) - 1) << width - 1
    whole = [0] * ((len(piles) - 1) // per_word + 1)
    tally = Tally([pile.face for pile in piles], width, per_word, guards, whole, steps)
    for place, pile in enumerate(piles):
        tally.add(whole, place, pile.copies)
    return tally


def without(cards: list[int], part: list[int]) -> list[int]:
    """Both are packed by one Tally, and the cards hold the part."""
    rest = cards.copy()
    for index, word in enumerate(part):
        rest[index] -= word
    return rest
