"""Python values as bytes of memory, and back."""

from __future__ import annotations

import functools
import struct
import typing
from array import array
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

from rulesrun import subset
from rulesrun.native import kinds
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import Instance, ListOf, Only, Signature, Type, Types
from rulesrun.native.layout import HEADER, STATIC, WORD

_LETTERS = {kinds.INT: "q", kinds.BOOL: "q", kinds.UNSIGNED: "Q", kinds.FLOAT: "d"}
_HEADER = struct.Struct("<4I")
MISFITS = (OverflowError, TypeError, AttributeError, struct.error)  # A value belies its type.


class Image:
    """Values laid out from `base` on, each once. Those in `under` stay where they are."""

    def __init__(self, types: Types, base: int, under: Image | None = None) -> None:
        self.types, self.base, self.data = types, base, bytearray()
        self.objects: dict[int, Any] = {}
        self._addresses: dict[int, int] = {}
        self._older: dict[int, int] = under._addresses if under else {}
        # The places in the table of functions. Place 0 is None's.
        self.functions: dict[tuple[Any, Signature], int] = under.functions if under else {}
        self._sealed = under is not None

    @classmethod
    def of_constants(cls, types: Types) -> Image:
        image = cls(types, STATIC)
        for kind, constant in types.constants.items():
            try:
                image.word(constant, kinds.instance(kind))
            except MISFITS as error:
                raise Refusal(f"{kind.__name__} doesn't fit its annotations: {error}") from error
        return image

    def word(self, value: Any, kind: Type) -> Any:
        """What stands for the value in a field or a list."""
        if kind in _LETTERS:
            return value
        if value is None:
            return 0
        if isinstance(kind, Signature):
            if self._sealed and (value, kind) not in self.functions:
                raise TypeError(f"no constant holds {value}")
            return self.functions.setdefault((value, kind), len(self.functions) + 1)
        address = self._addresses.get(id(value)) or self._older.get(id(value))
        if address:
            return address
        address = self._addresses[id(value)] = self.base + len(self.data)
        self.objects[address] = value
        if isinstance(kind, ListOf):
            self.data += _HEADER.pack(address + HEADER, len(value), len(value), 0)
            if kind.item in _LETTERS:
                self.data += array(_LETTERS[kind.item], value)
            else:
                self.record(value, [kind.item] * len(value))
        elif isinstance(kind, Instance):
            if type(value) is not kind.cls:
                raise TypeError(f"{type(value).__name__} is not {kind}")
            fields = self.types.fields(kind.cls)
            values = [getattr(value, name) for name in fields]
            self.record(values, [each.type for each in fields.values()])
        else:
            self.data += bytes(WORD)  # A memo needs only an address of its own.
        return address

    def record(self, values: Sequence[Any], types: Sequence[Type]) -> None:
        """Adds a word for each value, and then whatever they refer to."""
        shape, start = _shape(tuple(types)), len(self.data)
        self.data += bytes(shape.size or WORD)
        words = []
        for value, kind in zip(values, types, strict=True):
            if kind in _LETTERS:
                words.append(value)
            elif not isinstance(kind, Only):
                words.append(self.word(value, kind))
            elif value is not self.types.constants[kind.cls]:
                raise TypeError(f"this {kind} is not the constant one")
        shape.pack_into(self.data, start, *words)


@functools.lru_cache(1000)
def _shape(types: tuple[Type, ...]) -> struct.Struct:
    letters = [_LETTERS.get(kind, "I4x") for kind in types if not isinstance(kind, Only)]
    return struct.Struct("<" + "".join(letters))


# Given memory, the objects read so far by address, and a word, makes the value.
_Maker = Callable[[memoryview, dict[int, Any], Any], Any]


class Reader:
    """Copies values out. It goes by annotations, since types forget which ints are enums."""

    def __init__(self, static: Image) -> None:
        self._static, self._types = static, static.types
        self._makers: dict[Any, _Maker] = {}

    def read(self, memory: memoryview, address: int, hint: Any) -> Any:
        kind = self._types.of(hint)
        words = _shape((kind,)).unpack_from(memory, address)
        return self._maker(hint)(memory, {}, words[0] if words else 0)

    def _maker(self, hint: Any) -> _Maker:
        if hint not in self._makers:
            self._makers[hint] = self._new_maker(self._types.of(hint), kinds.bare(hint))
        return self._makers[hint]

    def _new_maker(self, kind: Type, hint: Any) -> _Maker:
        if kind in _LETTERS:
            named = isinstance(hint, type) and issubclass(hint, Enum | bool)
            return (lambda memory, seen, word: hint(word)) if named else _unchanged
        if kind is kinds.NONE or isinstance(kind, Only):
            constant = self._types.constants.get(hint)
            return lambda memory, seen, word: constant
        if isinstance(kind, Signature):
            held = {place: function for (function, _), place in self._static.functions.items()}
            return lambda memory, seen, word: held[word] if word else None
        static = self._static.objects
        build: _Maker = _unchanged
        if isinstance(kind, ListOf):
            build = self._list_maker(kind, hint)
        elif isinstance(kind, Instance):
            build = self._instance_maker(kind.cls)

        def make(memory: memoryview, seen: dict[int, Any], word: int) -> Any:
            if word in static:
                return static[word]
            if word in seen:
                return seen[word]
            return build(memory, seen, word) if word else None

        return make

    def _list_maker(self, kind: ListOf, hint: Any) -> _Maker:
        make_item, letter = self._maker(typing.get_args(hint)[0]), _LETTERS.get(kind.item)
        is_tuple = typing.get_origin(hint) is tuple

        def make(memory: memoryview, seen: dict[int, Any], word: int) -> Any:
            start, length, _, _ = _HEADER.unpack_from(memory, word)
            raw: Any = memory[start : start + length * WORD]
            items = seen[word] = (raw.cast(letter) if letter else raw.cast("I")[::2]).tolist()
            if make_item is not _unchanged:
                items[:] = [make_item(memory, seen, item) for item in items]
            if is_tuple:
                seen[word] = tuple(items)
            return seen[word]

        return make

    def _instance_maker(self, cls: type) -> _Maker:
        fields = self._types.fields(cls)
        shape = _shape(tuple(each.type for each in fields.values()))

        @functools.cache  # Not at once, as a class may refer to itself.
        def parts() -> list[tuple[str, int, _Maker]]:
            hints = subset.field_hints(cls)
            return [(n, each.offset // WORD, self._maker(hints[n])) for n, each in fields.items()]

        def make(memory: memoryview, seen: dict[int, Any], word: int) -> Any:
            made: Any = object.__new__(cls)
            seen[word] = made
            words = (*shape.unpack_from(memory, word), 0)  # A constant's field may come last.
            for name, place, make_field in parts():
                object.__setattr__(made, name, make_field(memory, seen, words[place]))
            return made

        return make


def _unchanged(memory: memoryview, seen: dict[int, Any], word: Any) -> Any:
    return word
