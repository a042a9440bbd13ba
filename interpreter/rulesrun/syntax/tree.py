"""The syntax tree. Every node knows where it was written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import attrs
from attrs import field, frozen

from rulesrun.syntax.diagnostics import Diagnostic, Source, Span
from rulesrun.syntax.words import SKIPPED, fold, split_words


@frozen
class Node:
    span: Span


@frozen
class Number(Node):
    value: int


@frozen
class Name(Node):
    text: str
    # Set when this word is a keyword that made no sense as one. If it names nothing either,
    # that first failure is the mistake to report.
    as_keyword: Callable[[], Diagnostic] | None = field(default=None, eq=False)

    @property
    def key(self) -> str:
        return fold(self.text)


@frozen
class Text(Node):
    value: str


@frozen
class Phrase(Node):
    """Fixed words, with whatever stood between them: `face up`, `starts with X`, `me`."""

    words: str
    parts: tuple[Any, ...] = ()


@frozen
class Quantified(Node):
    """`each player`, `any other player`: repeats the comparison or line that holds it."""

    quantifier: str
    others_only: bool


@frozen
class Property(Node):
    """`my hand`, `p's hand`, `its player`, `rank of card`."""

    name: Name
    owner: Node


@frozen
class Operation(Node):
    """Any other expression, named as in the grammar, with its operands in written order."""

    operator: str
    operands: tuple[Any, ...]


@frozen
class Amount(Node):
    """How many. A missing bound is open."""

    least: Node | None
    most: Node | None

    @property
    def is_article(self) -> bool:
        return self.span.text.lower() in ("a", "an")


@frozen
class Command(Node):
    """A line in a block, named as in the grammar, with the lines indented under it."""

    verb: str
    parts: tuple[Any, ...] = ()
    body: tuple[Command, ...] = ()
    otherwise: tuple[Command, ...] = ()


@frozen
class Cell(Node):
    text: str


Row = tuple[Cell, ...]
Table = tuple[Row, ...]


@frozen
class Declaration(Node):
    """A top-level line, with its block or tables. `edit` is "", "change" or "remove"."""

    kind: str
    name: Name | None = None
    parts: tuple[Any, ...] = ()
    body: tuple[Command, ...] = ()
    tables: tuple[Table, ...] = ()
    edit: str = ""


@frozen
class File:
    source: Source
    declarations: tuple[Declaration, ...]
    mistakes: tuple[Diagnostic, ...] = ()
    # Words on lines that could not be read. They may have declared something, so later stages
    # keep quiet about them.
    unread_words: frozenset[str] = field(factory=frozenset)


def wording_of(node: Node) -> str:
    """What two writings of the same words have in common."""
    words = split_words(node.span.text, node.span.source, 1)
    return " ".join(word.keyword or fold(word.text) for word in words if word.keyword != SKIPPED)


def walk(value: Any) -> Iterator[Node]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Node):
            yield item
            pending.extend(reversed(attrs.astuple(item, recurse=False)))
        elif isinstance(item, tuple):
            pending.extend(reversed(item))


def rewrite(value: Any, replace: Callable[[Node], Node | None]) -> Any:
    """A copy in which each node that `replace` answers for is swapped for its answer."""
    if isinstance(value, tuple):
        return tuple(rewrite(item, replace) for item in value)
    if not isinstance(value, Node):
        return value
    return replace(value) or type(value)(*rewrite(attrs.astuple(value, recurse=False), replace))
