"""Fills in the code of operations, as lines in the engine's subset of Python.

The lines are made only of the operations' fixed code and of integers, which `_number` enforces,
so nothing that a designer wrote can become code.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import NamedTuple

from rulesrun.engine.faults import Trouble
from rulesrun.ir.declaring import Expr, Node, Role
from rulesrun.ir.lists import Loop
from rulesrun.ir.things import Combos, Counter, Zone
from rulesrun.ir.types import (
    CARD,
    IT,
    IT_CARD,
    ITEM_OF,
    ME,
    NEW_TARGET,
    NEW_TARGETS,
    Type,
    Variable,
)
from rulesrun.ir.values import Constant, Detail, Function, Let, Read, is_present
from rulesrun.lower.control import HAS_FIRST, LAPSED_AT, MODE, STATUS

INDENT = "    "
FRAME_FIELDS = {
    ME: "me",
    IT: "it",
    IT_CARD: "it",
    CARD: "card",
    NEW_TARGET: "new_target",
    NEW_TARGETS: "new_targets",
    STATUS: "status",
    MODE: "mode",
    HAS_FIRST: "has_first",
    LAPSED_AT: "lapsed_at",
}
_ABSENCES = {
    Type.PLAYER: Trouble.NO_PLAYER,
    Type.CARD: Trouble.NO_CARD,
    Type.NAME: Trouble.NO_NAME,
    Type.ZONE: Trouble.NO_ZONE,
    Type.TARGET: Trouble.NO_CARD,
}
_BLANK = re.compile(r"\{(\w+)(?::(\w+))?\}")
# Text that costs nothing, and gives the same whenever it is worked out.
_ATOM = re.compile(r"\w+|\(-\d+\)|@\d+@")
_OWN_NAMES = ("result", "spare", "key")

Lines = list[str]


class Names(NamedTuple):
    """How to write each variable: a loop's or a function's by name, and the rest by `stored`."""

    bound: Mapping[Variable, str]
    stored: Callable[[Variable], str]


def python_type(type: Type) -> str:
    if type is Type.COMBO:
        return "Combo"
    return f"list[{python_type(ITEM_OF[type])}]" if type in ITEM_OF else "int"


class Writer:
    def __init__(self) -> None:
        self.tables: dict[tuple[int, ...], str] = {}
        self.details: dict[Detail, str] = {}
        self._names_made = 0

    def fresh(self) -> str:
        self._names_made += 1
        return f"t{self._names_made}"

    def table(self, items: tuple[int, ...]) -> str:
        return self.tables.setdefault(items, f"T{len(self.tables)}")

    def value(self, value: Expr, names: Names, before: Lines) -> str:
        """An expression for it. Whatever must run first is added to `before`."""
        if isinstance(value, Read):
            return names.bound.get(value.variable) or names.stored(value.variable)
        code = value.code
        if value.combo_code and next(value.operands()).type is Type.COMBOS:
            code = value.combo_code
        if not code:
            raise TypeError(f"{type(value).__name__} has no code, and was not expanded")
        return _Filling(self, value, names).fill(code, before)

    def kept(self, value: Expr, names: Names, before: Lines) -> str:
        """Works it out now, and gives a name for the result."""
        return self.keep(self.value(value, names, before), value.type, before)

    def keep(self, text: str, type: Type, before: Lines) -> str:
        if _ATOM.fullmatch(text):
            return text
        name = self.fresh()
        before.append(f"{name}: {python_type(type)} = {text}")
        return name

    def statement(self, line: Node, names: Names, first: Lines) -> Lines:
        """Its own lines. Those that work out its FIRST operands are added to `first`."""
        lines: Lines = []
        filling = _Filling(self, line, names)
        for operand in line.operands(Role.FIRST):
            filling.texts[operand] = self.kept(operand, names, first)
        if last := filling.fill(line.code, lines):
            lines.append(last)
        return lines


class _Filling:
    """One use of an operation's code."""

    def __init__(self, writer: Writer, node: Node, names: Names) -> None:
        self._writer = writer
        self._node = node
        self._outside = self._inside = names
        self._own: dict[str, str] = {}
        self.texts: dict[Expr, str] = {}
        self._written: dict[Expr, tuple[Lines, str]] = {}
        if isinstance(node, Loop | Let):
            bound = node.item if isinstance(node, Loop) else node.variable
            self._inside = names._replace(bound={**names.bound, bound: writer.fresh()})

    def fill(self, code: str, before: Lines) -> str:
        node = self._node
        if node.short_code and not any(self._write(o)[0] for o in node.operands(Role.SKIPPABLE)):
            code = node.short_code
        *statements, last = _lines_of(code)
        if "{result}" in code:
            statements, last = [*statements, last], ("", "{result}", ())
        is_declared = False
        for indent, text, blanks in statements:
            text = self._line(indent, text, blanks, code, before)
            if isinstance(node, Let) and not is_declared:
                text = text.replace(" =", f": {python_type(node.value.type)} =", 1)
            elif isinstance(node, Expr) and text.startswith(f"{self._own.get('result')} ="):
                text = text.replace(" =", f": {python_type(node.type)} =", 1)
            is_declared = True
            before.append(indent + text)
        return last[0] + self._line(*last, code, before)

    def _line(
        self, indent: str, text: str, blanks: tuple[str, ...], code: str, before: Lines
    ) -> str:
        """Operands are worked out in the order declared, just before the line that needs them."""
        due = [
            (operand, code.count(f"{{{field.name}}}") > 1)
            for field in self._node.fields
            if field.name in blanks
            for operand in _expressions(getattr(self._node, field.name))
            if operand not in self.texts
        ]
        lines: Lines = []
        skippable = list(self._node.operands(Role.SKIPPABLE))
        for index, (operand, is_used_again) in enumerate(due):
            needed, written = self._write(operand)
            lines += needed
            is_overtaken = any(self._write(later)[0] or again for later, again in due[index + 1 :])
            if is_used_again or (is_overtaken and operand not in skippable):
                written = self._writer.keep(written, operand.type, lines)
            self.texts[operand] = written
        before += (indent + line for line in lines)
        return _BLANK.sub(lambda blank: self._blank(blank[1], blank[2]), text)

    def _write(self, operand: Expr) -> tuple[Lines, str]:
        if operand not in self._written:
            node, lines = self._node, Lines()
            is_outer = operand is (
                node.items if isinstance(node, Loop) else getattr(node, "value", 0)
            )
            names = self._outside if is_outer else self._inside
            self._written[operand] = lines, self._writer.value(operand, names, lines)
        return self._written[operand]

    def _blank(self, name: str, form: str | None) -> str:
        if name in _OWN_NAMES:
            return self._own.get(name) or self._own.setdefault(name, self._writer.fresh())
        value = getattr(self._node, name)
        if isinstance(value, Expr):
            return self._expression(value, form)
        if isinstance(value, tuple):
            if not form and name != "arguments":
                return self._writer.table(value)
            items = ", ".join(self._expression(item, form) for item in value)
            if form == "list" and not value:
                assert isinstance(self._node, Expr)
                return _blank_of(self._node.type)
            return (f"[{items}]" if items else "events.NOTHING_SHOWN") if form else items
        if isinstance(value, Variable):
            return FRAME_FIELDS[value] if form == "field" else self._inside.bound[value]
        return self._thing(value)

    def _expression(self, value: Expr, form: str | None) -> str:
        if form == "blank":
            return _blank_of(value.type)
        if form == "absence":
            return _number(_ABSENCES[value.type])
        text = self.texts[value]
        if form == "face":
            return f"faces[{text}]" if is_present(value) else f"face_of(m, {text})"
        if form == "shown":
            plain = Type.NUMBERS if value.type in ITEM_OF else Type.NUMBER
            return _SHOWN.get(value.type, _SHOWN[plain]).format(text)
        return text

    def _thing(self, value: object) -> str:
        match value:
            case Zone() | Counter():
                return _number(value.base)
            case Combos():
                return _number(value.id)
            case Function():
                return f"f{value.id}"
            case Detail():
                return self._writer.details.setdefault(value, f"d{len(self._writer.details)}")
        if isinstance(value, FunctionType):
            return f"{value.__module__.rpartition('.')[2]}.{value.__name__}"
        if isinstance(self._node, Constant) and self._node.type is Type.TRUTH:
            return str(bool(value))
        return _number(value)


_SHOWN = {
    Type.NUMBER: "events.show_items([{}])",
    Type.NUMBERS: "events.show_items({})",
    Type.CARD: "events.show_card(m, {})",
    Type.CARDS: "events.show_cards(m, {})",
    Type.COMBO: "events.show_combos(m, [{}])",
    Type.COMBOS: "events.show_combos(m, {})",
    Type.TARGET: "targets.show(m, [{}])",
    Type.TARGETS: "targets.show(m, {})",
}


@functools.cache
def _lines_of(code: str) -> list[tuple[str, str, tuple[str, ...]]]:
    """Each line's indent, its text, and the operands whose values it needs."""
    return [
        (
            line[: len(line) - len(line.lstrip())],
            line.lstrip(),
            tuple(name for name, form in _BLANK.findall(line) if form not in ("blank", "absence")),
        )
        for line in code.split("\n")
    ]


def _expressions(value: object) -> list[Expr]:
    return [
        part for part in (value if type(value) is tuple else (value,)) if isinstance(part, Expr)
    ]


def _blank_of(type: Type) -> str:
    if type in ITEM_OF:
        return "records.NO_COMBOS" if type is Type.COMBOS else "tables.NO_ITEMS"
    return "0"


def _number(value: object) -> str:
    if not isinstance(value, int):
        raise TypeError(f"only integers may reach generated code, not {type(value)}")
    if isinstance(value, bool):
        return str(value)
    return f"({value:d})" if value < 0 else f"{value:d}"
