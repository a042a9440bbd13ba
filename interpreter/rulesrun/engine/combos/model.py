"""A table of combos as numbers, and what is found with it. Nothing here changes once it is made."""

from __future__ import annotations

from attrs import Factory, define

from rulesrun.subset import Memo

NO_KIND = -1


@define
class Match:
    """Cards that make a recipe. The faces are in order."""

    worth: int
    tie: list[int]
    recipe: int
    faces: list[int]


@define
class Solution:
    """What a hand is worth, and by which matches, the strongest first."""

    worth: int
    tie: list[int]
    matches: list[Match]


@define
class Pattern:
    """How the cards of a term go together. A column is by face, and empty if not asked for."""

    # Cards go together only if they are of one family: equal in every `same` column.
    family: list[int]
    # No two cards may be equal in any of these columns.
    distinct: list[list[int]]
    # The column that the cards run by.
    position: list[int]
    # The column that must add up to `total`, and the range of its values.
    amount: list[int]
    total: int
    least_amount: int
    most_amount: int
    # By family: the unlike cards that a wild could stand for, the best for a tie first.
    stand_ins: list[list[int]]


@define
class Term:
    """One part of a recipe, such as `2 Coin` or `3 cards of same suit`."""

    least: int
    most: int
    pattern: Pattern | None
    # By face. `tie` is empty if the table breaks no ties.
    accepts: list[bool]
    wild: list[bool]
    tie: list[int]


@define
class Recipe:
    number: int
    terms: list[Term]
    # The places of the terms, those with a pattern first. A pattern usually fails, and then the
    # many ways to add any cards are never listed.
    fill_order: list[int]
    # The fewest cards that make it, and by face, whether any term takes the card.
    least: int
    uses: list[bool]
    # It is worth `worth`, and `per_card` and the face's `card_worth`, if any, for each card.
    worth: int
    per_card: int
    card_worth: list[int]
    # If not empty, also this for `least` cards, one more, and so on. The last is for any more.
    by_count: list[int]
    # A hand that can make it scores it alone.
    is_exclusive: bool
    # Whether a match that lies within a larger one is dropped.
    longest_only: bool
    # In place of that, where any card of a family can join a match: whether they all must.
    fullest_only: bool


@define
class Lens:
    """The part of a hand that some recipes draw on, such as one suit."""

    number: int
    recipes: list[Recipe]
    # By face: the first of the faces that these recipes take as alike, or NO_KIND if it is unseen.
    kind: list[int]
    # By face: the bits of its Counter's word that count its kind. Empty if it has no Counter.
    bits: list[int]
    # All those bits, and how many at least are set when there are enough cards for a match.
    mask: int
    fewest_bits: int


@define
class Counter:
    """Counts in one word the cards that some lenses see. A lens's number fits below them."""

    # By face: what one card adds to the word.
    units: list[int]
    # The bit above each count, which a carry reaches only when the count overflows.
    edges: int
    lenses: list[Lens]


@define
class Sighting:
    """The matches seen through one lens, and the steps that it takes to find them."""

    matches: list[Match]
    steps: int
    # The lens's number.
    lens: int
    # Stands for the lens, and for those of the cards seen that are in a match.
    signature: list[int]


@define
class Survey:
    """Lenses such that each match of a hand is seen through exactly one."""

    lenses: list[Lens]
    counters: list[Counter]
    # Those that see too many kinds of card to count in a word.
    wide_lenses: list[Lens]
    # If so, a sighting has only its strongest matches, and they are of kinds rather than faces.
    strongest_only: bool
    by_counts: Memo[int, Sighting] = Factory(Memo)
    by_cards: Memo[tuple[int, ...], Sighting] = Factory(Memo)


@define
class ComboTable:
    number: int
    recipes: list[Recipe]
    # By face: whether one card can be in several matches of a solution.
    reusable: list[bool]
    # For `every match counts`.
    shares_cards: bool
    all_matches: Survey
    # Only for `best one counts`.
    strongest_matches: Survey | None
    no_combo: Solution
    # By the signatures of a hand's sightings.
    solutions: Memo[tuple[int, ...], Solution] = Factory(Memo)
