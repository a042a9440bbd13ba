"""Finds the named values that must be able to hold a card or a player."""

from __future__ import annotations

from collections.abc import Container, Iterable

from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Span
from rulesrun.syntax.tree import Name, Node, walk, wording_of


class Widened(Exception):
    """A value that its first call made a card or a player is given both, so checking restarts."""

    def __init__(self, name: Span) -> None:
        self.name = name


def sort_asked_about(test: nodes.Is, option: Node) -> str:
    """The `player` of `x is a player`, the `card` of `x is a card`, or else nothing."""
    if isinstance(option, Name) and option.key in ("player", "card"):
        return option.key if f" a {option.key} " in f"{wording_of(test)} " else ""
    return ""


def tested_names(declarations: Iterable[nodes.Declaration], taken: Container[str]) -> set[Span]:
    """Where each name is given of which its own declaration asks `is a player` or `is a card`.
    A game's own meaning for either word, which is then `taken`, comes first."""
    found: set[Span] = set()
    for declaration in declarations:
        parts = list(walk(declaration))
        tests = [
            (part.subject.key, sort)
            for part in parts
            if isinstance(part, nodes.Is)
            and isinstance(part.subject, Name)
            and (sort := sort_asked_about(part, part.last))
        ]
        given = [name for part in parts for name in part.names_given()] if tests else []
        own = {name.key for name in given}
        tested = {name for name, sort in tests if sort not in own and sort not in taken}
        found |= {name.span for name in given if name.key in tested}
    return found
