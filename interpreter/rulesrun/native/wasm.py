"""WebAssembly's binary format.

Code is a tree whose leaves are mostly bytes. Locals, labels and functions get their numbers only
when it is written out, so a function is inlined just by putting its tree inside another.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from attrs import define, field

I32, I64, F64, VOID = b"\x7f", b"\x7e", b"\x7c", b"\x40"
PAGE = 1 << 16


def _numbered(first: int, names: str) -> dict[str, bytes]:
    return {name: bytes([first + place]) for place, name in enumerate(names.split())}


_COMPARING = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
_COUNTING = "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u"
OPS = {
    I32: _numbered(0x45, _COMPARING) | _numbered(0x67, _COUNTING),
    I64: _numbered(0x50, _COMPARING) | _numbered(0x79, _COUNTING),
    F64: _numbered(0x61, "eq ne lt gt le ge")
    | _numbered(0x99, "abs neg ceil floor trunc nearest sqrt add sub mul div"),
}
TRAP, RETURN, DROP, SELECT, ELSE = b"\x00", b"\x0f", b"\x1a", b"\x1b", b"\x05"
NOT, WRAP, EXTEND = OPS[I32]["eqz"], b"\xa7", b"\xad"
TRUNCATE, FROM_SIGNED, FROM_UNSIGNED = b"\xb0", b"\xb9", b"\xba"
LOAD = {I32: b"\x28\x02", I64: b"\x29\x03", F64: b"\x2b\x03"}  # An offset follows each.
STORE = {I32: b"\x36\x02", I64: b"\x37\x03", F64: b"\x39\x03"}
LOAD_HALF, STORE_HALF = b"\x35\x02", b"\x3e\x02"
LOAD_PAIR, STORE_PAIR = b"\xfd\x00\x03", b"\xfd\x0b\x03"
MOVE, FILL = b"\xfc\x0a\x00\x00", b"\xfc\x0b\x00"
# The globals: the first free address, and whether a Fault is on its way up.
GET_TOP, SET_TOP, GET_FAULTED, SET_FAULTED = b"\x23\x00", b"\x24\x00", b"\x23\x01", b"\x24\x01"
BLOCK, LOOP, IF = b"\x02", b"\x03", b"\x04"


def unsigned(number: int) -> bytes:
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    out.append(number)
    return bytes(out)


def _signed(number: int) -> bytes:
    out = bytearray()
    while not -64 <= number < 64:
        out.append(number & 127 | 128)
        number >>= 7
    out.append(number & 127)
    return bytes(out)


def i32(number: int) -> bytes:
    return b"\x41" + _signed(number)


def i64(number: int) -> bytes:
    return b"\x42" + _signed((number + (1 << 63)) % (1 << 64) - (1 << 63))


def f64(number: float) -> bytes:
    return b"\x44" + struct.pack("<d", number)


ZERO = {I32: i32(0), I64: i64(0), F64: f64(0), VOID: b""}


class Local:
    __slots__ = ("get", "set", "slot", "tee")

    def __init__(self, slot: bytes) -> None:
        self.slot = slot
        self.get, self.set, self.tee = Access(0x20, self), Access(0x21, self), Access(0x22, self)


@define(eq=False)
class Access:
    opcode: int
    local: Local


class Label:
    __slots__ = ()


ESCAPE = Label()  # Where a Fault goes: the nearest block with this label.


@define(eq=False)
class Block:
    label: Label | None
    code: Code
    result: bytes = VOID
    opcode: bytes = BLOCK


@define(eq=False)
class Jump:
    label: Label
    conditional: bool = False


@define(eq=False)
class Function:
    """Without code, it stands for whichever function of the table has this signature."""

    name: str
    parameters: list[Local]
    result: bytes
    code: Code | None = None
    raises: bool = False
    unguarded_calls: set[Function] = field(factory=set)


@define(eq=False)
class Call:
    function: Function


Code: TypeAlias = bytes | Access | Block | Jump | Call | Sequence["Code"]


def trap_if(condition: Code) -> Code:
    return condition, Block(None, TRAP, VOID, IF)


def _vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)


def _sized(content: bytes) -> bytes:
    return unsigned(len(content)) + content


class _Writer:
    def __init__(self) -> None:
        self.functions: list[Function] = []
        self.numbers: dict[Function, bytes] = {}
        self.signatures: dict[bytes, bytes] = {}

    def number(self, function: Function) -> bytes:
        if function not in self.numbers:
            self.numbers[function] = unsigned(len(self.functions))
            self.functions.append(function)
        return self.numbers[function]

    def signature(self, function: Function) -> bytes:
        results = [] if function.result == VOID else [function.result]
        text = b"\x60" + _vector(each.slot for each in function.parameters) + _vector(results)
        return self.signatures.setdefault(text, unsigned(len(self.signatures)))

    def body(self, function: Function) -> bytes:
        out = bytearray()
        numbers = {local: unsigned(place) for place, local in enumerate(function.parameters)}
        depths: dict[Label | None, int] = {}

        def write(parts: Any, depth: int) -> None:
            nonlocal out
            for part in parts:
                kind = type(part)
                if kind is bytes:
                    out += part
                elif kind is tuple or kind is list:
                    write(part, depth)
                elif kind is Access:
                    out.append(part.opcode)
                    if part.local not in numbers:
                        numbers[part.local] = unsigned(len(numbers))
                    out += numbers[part.local]
                elif kind is Block:
                    outer, depths[part.label] = depths.get(part.label, 0), depth + 1
                    out += part.opcode + part.result
                    write((part.code, b"\x0b"), depth + 1)
                    depths[part.label] = outer
                elif kind is Jump:
                    out.append(0x0D if part.conditional else 0x0C)
                    out += unsigned(depth - depths[part.label])
                else:
                    if part.function.code is None:
                        out += b"\x11" + self.signature(part.function) + b"\x00"
                    else:
                        out += b"\x10" + self.number(part.function)
                    if part.function.raises:
                        write((GET_FAULTED, Jump(ESCAPE, True)), depth)

        write((Block(ESCAPE, (function.code or (), RETURN)), ZERO[function.result], b"\x0b"), 0)
        own = list(numbers)[len(function.parameters) :]
        return _sized(_vector(b"\x01" + local.slot for local in own) + out)


def module(
    entry: Function, table: Sequence[Function | None], data_at: int, data: bytes, most_bytes: int
) -> bytes:
    """Exports `run`, `memory`, and `heap`, which is the first address after the data."""
    writer = _Writer()
    writer.number(entry)
    elements = [
        b"\x00" + i32(place) + b"\x0b" + _vector([writer.number(function)])
        for place, function in enumerate(table)
        if function
    ]
    bodies = [writer.body(function) for function in writer.functions]  # The list grows meanwhile.
    signatures = [writer.signature(function) for function in writer.functions]
    heap = data_at + len(data)
    variable = I32 + b"\x01" + i32(0) + b"\x0b"
    exports = {b"run": b"\x00\x00", b"memory": b"\x02\x00", b"heap": b"\x03\x02"}
    names = _vector(writer.numbers[each] + _sized(each.name.encode()) for each in writer.functions)
    sections = {
        1: _vector(writer.signatures),
        3: _vector(signatures),
        4: _vector([b"\x70\x00" + unsigned(len(table))]),
        5: _vector([b"\x01" + unsigned(heap // PAGE + 1) + unsigned(most_bytes // PAGE)]),
        6: _vector([variable, variable, I32 + b"\x00" + i32(heap) + b"\x0b"]),
        7: _vector(_sized(name) + what for name, what in exports.items()),
        9: _vector(elements),
        10: _vector(bodies),
        11: _vector([b"\x00" + i32(data_at) + b"\x0b" + _sized(data)]),
        0: _sized(b"name") + b"\x01" + _sized(names),
    }
    return b"\0asm\1\0\0\0" + b"".join(bytes([n]) + _sized(text) for n, text in sections.items())
