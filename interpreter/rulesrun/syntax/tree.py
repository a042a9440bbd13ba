"""What every node of the syntax tree has, and the nodes that all the others are made of.

The language's own constructs are in nodes/. Every node knows where it was written.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterator
from dataclasses import field
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, dataclass_transform

from rulesrun.syntax import deferring
from rulesrun.syntax.diagnostics import Diagnostic, Span
from rulesrun.syntax.words import SKIPPED, fold, split_words

_T = TypeVar("_T")
_Line = TypeVar("_Line", covariant=True)
_Words = TypeVar("_Words", bound=str, covariant=True)
_Node = TypeVar("_Node", bound="Node")
# As the type of a node's last field, it takes all the remaining parts of the rule.
Several = tuple[_T, ...]


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class _Declared(deferring.Deferrable):
    """Makes each subclass a plain dataclass, which is the quickest kind to create at start-up."""

    # The class's name, as the grammar spells it.
    rule: ClassVar[str]
    # The fields that the rule's parts fill, in order. The others are keyword-only.
    written: ClassVar[tuple[str, ...]]
    _content: ClassVar[tuple[str, ...]]
    _naming: ClassVar[tuple[str, ...]]
    _ends_with_several: ClassVar[bool]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.rule = re.sub("(?<=.)(?=[A-Z])", "_", cls.__name__).lower()
        deferring.defer(cls, lambda done: done._sort_fields())

    @classmethod
    def _sort_fields(cls) -> None:
        every = dataclasses.fields(cast(Any, cls))[1:]
        written = [one for one in every if not one.kw_only]
        cls.written = tuple(one.name for one in written)
        cls._content = (*cls.written, *(one.name for one in every if one.kw_only and one.compare))
        cls._naming = tuple(one.name for one in written if "NewName" in str(one.type))
        cls._ends_with_several = any(str(one.type).startswith("Several") for one in written[-1:])


class Node(_Declared):
    span: Span

    @classmethod
    def read(cls, span: Span, *parts: Any) -> Self:
        """From the parts of its rule in the grammar."""
        deferring.complete(cls)
        if cls._ends_with_several:
            fixed = len(cls.written) - 1
            parts = (*parts[:fixed], tuple(filter(None, parts[fixed:])))
        return cls(span, *parts)

    def contents(self) -> tuple[object, ...]:
        """All that it says, in the order written."""
        return tuple([getattr(self, name) for name in self._content])

    def names_given(self) -> list[Name]:
        """What stands in its fields of the type NewName."""
        given = tuple([getattr(self, name) for name in self._naming])
        return [name for name in walk(given) if isinstance(name, Name)] if given else []

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.contents()))})"


class Opener(Node, Generic[_Line]):
    """A line with a block under it."""

    body: tuple[_Line, ...] = field(default=(), kw_only=True)
    needs_block: ClassVar[bool] = True
    # Whether its rule ends in `[inline]`, for a block of one line after a colon.
    has_colon_form: ClassVar[bool] = True
    # The grammar's markers for the block's lines, in the order to try them.
    contexts: ClassVar[tuple[str, ...]] = ("_IN_BLOCK",)

    @classmethod
    def read(cls, span: Span, *parts: Any) -> Self:
        if not cls.has_colon_form:
            return super().read(span, *parts)
        *own, inline = parts
        node = super().read(span, *own)
        return dataclasses.replace(node, body=(inline,)) if inline else node


class Keywords(Node, Generic[_Words]):
    """Which of some fixed words were written: `highest`, `at least`, `secretly`."""

    words: _Words


# Words that are either there or not.
Flag = Keywords[str] | None


class Value(Node):
    """An expression."""


class Number(Value):
    value: int


class Name(Value):
    text: str
    # Set when this word is a keyword that made no sense as one. If it names nothing either,
    # that first failure is the mistake to report.
    as_keyword: Callable[[], Diagnostic] | None = field(default=None, compare=False, kw_only=True)

    @property
    def key(self) -> str:
        return fold(self.text)


# As a field's type, it says that the line gives this name to a value.
NewName = Name


class Text(Node):
    value: str


class Cell(Node):
    text: str


Row = tuple[Cell, ...]
Table = tuple[Row, ...]


def constructs(family: type[_Node]) -> list[type[_Node]]:
    """The classes of a family that have no subclasses, in the order declared."""
    below = [kind for child in family.__subclasses__() for kind in constructs(child)]
    return list(dict.fromkeys(below)) or [family]


def wording_of(node: Node) -> str:
    """What two writings of the same words have in common."""
    words = split_words(node.span.text, node.span.source, 1)
    return " ".join(word.keyword or fold(word.text) for word in words if word.keyword != SKIPPED)


def walk(value: object) -> Iterator[Node]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Node):
            yield item
            pending += reversed(item.contents())
        elif isinstance(item, tuple):
            pending += reversed(item)


def rewrite(node: _Node, replace: Callable[[Node], Node | None]) -> _Node:
    """A copy in which each node inside that `replace` answers for is swapped for its answer."""

    def changed(part: object) -> Any:
        if isinstance(part, tuple):
            return tuple(map(changed, part))
        return (replace(part) or rewrite(part, replace)) if isinstance(part, Node) else part

    parts = {name: changed(getattr(node, name)) for name in node._content}
    return dataclasses.replace(node, **parts)
