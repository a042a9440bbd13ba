"""What hands are worth by a game's combo tables, and how likely they are."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import comb
from typing import Any, NamedTuple

from rulesrun.api.game import Game
from rulesrun.api.loaded import Loaded
from rulesrun.engine import chance
from rulesrun.engine.combos import Solution, solve
from rulesrun.ir.things import Combos
from rulesrun.subset import ALL_BITS, Fault
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, did_you_mean, mistake
from rulesrun.syntax.words import fold
from rulesrun.wording.combos import explain, too_many_ways

# Cards, as the numbers of their kinds, in order.
Faces = tuple[int, ...]
_LONGEST_NAME = 12


class Hand(NamedTuple):
    faces: Faces
    solution: Solution
    # How many sets of physical cards make it.
    ways: int


def table_named(game: Game, name: str | None) -> Combos:
    """Without a name, the game's only table."""
    tables = game.rules.scoring_tables
    names = [table.name for table in tables]
    if not tables:
        raise _refusal(f"{game.title} has no combos.", "They are declared with `combos NAME`.")
    listing = f"Choose with `--table`: {', '.join(names)}."
    if name is None and len(tables) > 1:
        raise _refusal(f"{game.title} has {len(tables)} tables of combos.", listing)
    for table in tables:
        if name is None or fold(table.name) == fold(name):
            return table
    message = f"{game.title} has no table of combos called `{name}`."
    raise _refusal(message, did_you_mean(name or "", names) or listing)


def short_names(game: Loaded) -> dict[str, int]:
    """A card's corner and the first letter of its last word, like `10h`, where that is unique."""
    named = [
        (fold(f"{face.attributes['corner']}{face.name.split()[-1][0]}"), index)
        for index, face in enumerate(game.rules.faces)
        if "corner" in face.attributes and " " in face.name
    ]
    uses = Counter(name for name, _ in named)
    return {name: index for name, index in named if uses[name] == 1}


def read_cards(game: Game, written: Sequence[str]) -> Faces:
    """Reads names, with or without quotes and commas; `2 Coin` and `Coin x2` are two."""
    faces = game.rules.faces
    known = short_names(game) | {face.key: index for index, face in enumerate(faces)}
    held: Counter[int] = Counter()
    pieces = [fold(text) for text in written]
    if all(piece in known for piece in pieces):
        held.update(known[piece] for piece in pieces)
    else:
        words = fold(" ".join(written).replace(",", " , ")).split()
        spaced = {" ".join(name.replace(",", " , ").split()): face for name, face in known.items()}
        _read_words(words, spaced, held, [face.name for face in faces])
    for face, count in held.items():
        if count > faces[face].count:
            message = f"That is {count} of `{faces[face].name}`, but the game has only"
            raise _refusal(f"{message} {faces[face].count}.")
    return tuple(sorted(held.elements()))


def _read_words(
    words: list[str], known: dict[str, int], held: Counter[int], names: list[str]
) -> None:
    copies = None
    while words:
        runs = range(min(len(words), _LONGEST_NAME), 0, -1)
        length = next((n for n in runs if " ".join(words[:n]) in known), 0)
        if length:
            face, words = known[" ".join(words[:length])], words[length:]
            if copies is None and words and re.fullmatch(r"x[0-9]{1,6}", words[0]):
                copies = int(words.pop(0)[1:])
            held[face] += 1 if copies is None else copies
            copies = None
        elif words[0] in (",", "+"):
            words = words[1:]
        elif copies is None and words[1:] and re.fullmatch(r"[0-9]{1,6}", words[0]):
            copies = int(words.pop(0))
        else:
            hints = (did_you_mean(" ".join(words[:n]), names) for n in (1, 3, 2))
            some = ", ".join(names[:12]) + (", ..." if names[12:] else ".")
            hint = next(filter(None, hints), f"Its cards are {some}")
            raise _refusal(f"This game has no card called `{words[0][:60]}`.", hint)


class Hands:
    """The hands that can be dealt from the decks which a table of combos draws on."""

    def __init__(self, game: Game, table: Combos, held: Faces = ()) -> None:
        """Every hand includes the cards `held`."""
        self.table = table
        self.held = held
        self._faces = faces = game.rules.faces
        self._numbers = game.build.program.combos[table.id]
        terms = (term for recipe in table.table.recipes for term in recipe.terms)
        decks = {faces[face].deck for term in terms for face in term.faces}
        counts = ((i, f.count - held.count(i)) for i, f in enumerate(faces) if f.deck in decks)
        self._pool = [(face, count) for face, count in counts if count > 0]
        self.cards_left = sum(count for _, count in self._pool)

    def value(self, faces: Faces, ways: int = 1) -> Hand:
        try:
            return Hand(faces, solve(self._numbers, list(faces)), ways)
        except Fault:
            message, hint = too_many_ways(self.table.table, len(faces))
            raise mistake(message, self.table.span, hint) from None

    def explain(self, hand: Hand) -> str:
        return explain(self.table.table, hand.solution)

    def names(self, faces: Sequence[int]) -> list[str]:
        return [self._faces[face].name for face in faces]

    def combo_names(self, hand: Hand) -> list[str]:
        recipes = self.table.table.recipes
        return [recipes[match.recipe].name for match in hand.solution.matches]

    def to_dict(self, hand: Hand) -> dict[str, Any]:
        return {
            "cards": self.names(hand.faces),
            "value": hand.solution.worth,
            "ways": hand.ways,
            "combos": self.combo_names(hand),
        }

    def count(self, size: int, cap: int) -> int:
        """How many different hands have `size` cards, or `cap` if there are more."""
        drawn = self._drawn(size)
        totals = [1] + [0] * min(drawn, self.cards_left - drawn)
        for _, copies in self._pool:
            sums = [0, *accumulate(totals)]
            totals = [min(cap, sums[n + 1] - sums[max(0, n - copies)]) for n in range(len(totals))]
            if totals[-1] == cap:
                break
        return totals[-1]

    def every(self, size: int) -> Iterator[Hand]:
        pool = self._pool
        # How many cards there are from each place in the pool on.
        after = [*accumulate((count for _, count in reversed(pool)), initial=0)][::-1]
        waiting = [(0, self._drawn(size), self.held, 1)]
        while waiting:
            place, wanted, faces, ways = waiting.pop()
            if not wanted:
                yield self.value(tuple(sorted(faces)), ways)
                continue
            face, copies = pool[place]
            for taken in range(max(0, wanted - after[place + 1]), min(copies, wanted) + 1):
                more = faces + (face,) * taken
                waiting.append((place + 1, wanted - taken, more, ways * comb(copies, taken)))

    def sample(self, size: int, count: int, seed: int = 0) -> Iterator[Hand]:
        """Hands dealt at random."""
        cards = [face for face, copies in self._pool for _ in range(copies)]
        state, drawn = seed & ALL_BITS, self._drawn(size)
        for _ in range(count):
            for place in range(drawn):
                state = chance.advanced(state)
                offset = chance.below(state, len(cards) - place)
                cards[place], cards[place + offset] = cards[place + offset], cards[place]
            yield self.value(tuple(sorted((*self.held, *cards[:drawn]))))

    def _drawn(self, size: int) -> int:
        if size < len(self.held):
            raise _refusal(f"A hand of {size} can't hold the {len(self.held)} cards that you name.")
        if size > (most := len(self.held) + self.cards_left):
            raise _refusal(f"There are only {most} cards, so no hand has {size}.")
        return size - len(self.held)


def _refusal(message: str, hint: str = "") -> UsageError:
    return UsageError(Diagnostic(message, None, hint))
