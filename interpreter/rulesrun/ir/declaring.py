"""How an operation is declared: its operands and their types, its properties and its meaning.

All else that the checker and the optimiser need to know of an operation is read from that.

The meaning is `code`, in the engine's subset of Python. `{name}` is the operand of that name, and
`{name:face}` the face of a card. Code that has `{result}` is statements that leave the value there,
and `{spare}` and `{key}` are further variables of its own. `m` is the machine, and `faces`, `zones`
and `values` are the machine's. No text from a rules file can reach the code: operands are numbers.
"""

from __future__ import annotations

import dataclasses
import inspect
import textwrap
import typing
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, Flag, auto
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform

from rulesrun.ir.types import ITEM_OF, LIST_OF, Type, Variable
from rulesrun.syntax import deferring
from rulesrun.syntax.diagnostics import Span


class Trait(Flag):
    NONE = 0
    MAY_FAULT = auto()
    USES_CHANCE = auto()
    # It can take long enough to count as steps, or leave a note in the record.
    IS_COSTLY = auto()
    # It sees more of the table than the zones and counters that it names.
    IS_WIDE = auto()
    MOVES_CARDS = auto()
    # What it gives may be a pile itself, which changes as cards move.
    IS_LIVE = auto()


class Role(Enum):
    """What an operation does with an operand."""

    # The result is some of its items.
    PICKED_FROM = auto()
    # The result depends on what its cards are, which may be hidden.
    LOOKED_AT = auto()
    # It may be worked out many times, or not at all.
    SKIPPABLE = auto()
    # It is worked out before the code begins.
    FIRST = auto()
    # Cards leave it, from the top or from anywhere, or arrive in it.
    TOP_LEAVES = auto()
    LEAVES = auto()
    ARRIVES = auto()


class Field(NamedTuple):
    name: str
    # The types that it may have; empty if any will do, or it is no expression.
    types: frozenset[Type]
    roles: frozenset[Role]


class Node(deferring.Deferrable):
    fields: ClassVar[tuple[Field, ...]] = ()
    traits: ClassVar[Trait] = Trait.NONE
    # Without code, lower/ expands it into others.
    code: ClassVar[str] = ""
    # Used in place of `code`: when it fits on one line, and when the items are combos.
    short_code: ClassVar[str] = ""
    combo_code: ClassVar[str] = ""

    def operands(self, *roles: Role) -> Iterator[Expr]:
        """The expressions directly inside it; if roles are given, those with any of them."""
        for field in self.fields:
            if not roles or not field.roles.isdisjoint(roles):
                value = getattr(self, field.name)
                for part in value if type(value) is tuple else (value,):
                    if isinstance(part, Expr):
                        yield part
                    else:
                        break

    def rewritten(self, change: Callable[[Expr], Expr]) -> Self:
        """A copy with each expression directly inside it changed."""

        def changed(value: Any) -> Any:
            if type(value) is tuple and value and isinstance(value[0], Expr):
                return tuple(map(change, value))
            return change(value) if isinstance(value, Expr) else value

        return type(self)(*(changed(getattr(self, field.name)) for field in self.fields))


class Expr(Node):
    type: Type


@dataclasses.dataclass(eq=False, repr=False)
class Statement(Node):
    span: Span


Block = tuple[Statement, ...]
_Class = TypeVar("_Class", bound=type[Node])
Gives = Type | Callable[[Any], Type] | None


@dataclass_transform(eq_default=False)
def operation(
    code: str = "",
    gives: Gives = None,
    traits: Trait = Trait.NONE,
    *,
    short: str = "",
    for_combos: str = "",
) -> Callable[[_Class], _Class]:
    """`gives` is the type of an expression that has no field called `type`."""

    def declare(cls: Any) -> Any:
        if isinstance(gives, Type):
            cls.type = gives
        elif gives:
            cls.__post_init__ = lambda self: setattr(self, "type", gives(self))
        deferring.defer(cls, _list_fields)
        cls.code, cls.short_code, cls.combo_code = textwrap.dedent(code).strip(), short, for_combos
        cls.traits = traits
        owners = (base for base in cls.__mro__ if base is not Expr)
        is_typed = gives or any("type" in inspect.get_annotations(base) for base in owners)
        if issubclass(cls, Expr) and not is_typed:
            raise TypeError(f"{cls.__name__} does not say what type it gives")
        return cls

    return declare


def same_as(operand: str) -> Gives:
    return lambda node: getattr(node, operand).type


def item_of(operand: str) -> Gives:
    return lambda node: ITEM_OF[getattr(node, operand).type]


def list_of(operand: str) -> Gives:
    return lambda node: LIST_OF[getattr(node, operand).type]


def _list_fields(cls: Any) -> None:
    cls.fields = tuple(_field(field.name, field.type) for field in dataclasses.fields(cls))


def _field(name: str, annotation: Any) -> Field:
    hints = (annotation, *typing.get_args(annotation))
    notes = [note for hint in hints for note in getattr(hint, "__metadata__", ())]
    return Field(
        name,
        frozenset(note for note in notes if isinstance(note, Type)),
        frozenset(note for note in notes if isinstance(note, Role)),
    )


Number = Annotated[Expr, Type.NUMBER]
Truth = Annotated[Expr, Type.TRUTH]
Player = Annotated[Expr, Type.PLAYER]
Card = Annotated[Expr, Type.CARD]
Name = Annotated[Expr, Type.NAME]
Combo = Annotated[Expr, Type.COMBO]
Event = Annotated[Expr, Type.EVENT]
Place = Annotated[Expr, Type.ZONE]
Seats = Annotated[Expr, Type.PLAYERS]
Pile = Annotated[Expr, Type.CARDS]
Items = Annotated[
    Expr,
    Type.NUMBERS,
    Type.TRUTHS,
    Type.PLAYERS,
    Type.CARDS,
    Type.NAMES,
    Type.COMBOS,
    Type.ZONES,
    Type.TARGETS,
]
# A number, or the list of numbers by which a combo ranks.
Rank = Annotated[Expr, Type.NUMBER, Type.NUMBERS, Type.PLAYER, Type.CARD]
Source = Annotated[Items, Role.PICKED_FROM]


def walk(value: Node | Iterable[Any]) -> Iterator[Node]:
    """Every statement and expression inside a value, outermost first."""
    pending: list[Any] = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Node):
            yield item
            for field in reversed(item.fields):
                pending.append(getattr(item, field.name))
        elif isinstance(item, tuple | list) and item and not isinstance(item[0], int | Variable):
            pending += reversed(item)


def has_trait(value: Node | Iterable[Any], traits: Trait) -> bool:
    """Whether anything in it has any of these. Definitions are not looked into."""
    return any(part.traits & traits for part in walk(value))


def verify(value: Node | Iterable[Any]) -> None:
    """Raises TypeError if an operand is not of a type that its operation declares."""
    for node in walk(value):
        for field in node.fields:
            operand = getattr(node, field.name)
            if field.types and operand is not None and operand.type not in field.types:
                raise TypeError(f"{type(node).__name__}.{field.name} is {operand.type.value}")
