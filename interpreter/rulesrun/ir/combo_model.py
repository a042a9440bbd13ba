"""Checked combo tables. A face is the number of a kind of card; copies of a card share one."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from rulesrun.syntax.diagnostics import Span

# One value for each face, or None where the card's cell is blank. A blank fits no pattern.
Column = tuple[int | None, ...]


@frozen
class Term:
    """One part of a recipe, such as `2 Coin` or `3 or more cards of same suit running by order`."""

    least: int
    most: int
    faces: frozenset[int]
    same: tuple[Column, ...] = ()
    different: tuple[Column, ...] = ()
    running: Column | None = None
    total: tuple[Column, int] | None = None
    # Drops a match that lies within a larger match of the same recipe.
    longest: bool = False


@frozen
class Recipe:
    """Worth `worth`, plus `per_card` for each card, plus each card's value in `worth_column`."""

    name: str
    span: Span | None
    terms: tuple[Term, ...]
    worth: int = 0
    per_card: int = 0
    worth_column: Column | None = None
    # A hand that can make an exclusive combo scores that combo alone, even when it is worth less.
    exclusive: bool = False
    # Added for the fewest cards that make it, for one more, and so on. The last is for any more.
    by_count: tuple[int, ...] = ()


@frozen
class ComboTable:
    name: str
    span: Span | None
    recipes: tuple[Recipe, ...]
    mode: Literal["partition", "single", "every"] = "partition"
    reusable: frozenset[int] = frozenset()
    wild: frozenset[int] = frozenset()
    ties: Column | None = None
