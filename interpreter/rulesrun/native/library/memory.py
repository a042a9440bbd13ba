"""Taking memory back, and memos, which outlast that."""

from __future__ import annotations

from typing import TypeVar

from attrs import define

from rulesrun.native import layout
from rulesrun.native.layout import WORD
from rulesrun.native.library import lists, raw
from rulesrun.subset import Unsigned

T = TypeVar("T")
Key = TypeVar("Key")
_MUCH = 1 << 20  # Little enough to stay in the processor's cache.
_MEMO_ROOM = layout.STATIC - layout.ENTRIES
_SCATTER: Unsigned = 0x9E3779B97F4A7C15
_RUBBISH = 0xAB


def begin() -> None:
    """Between calls nothing refers to the memos' entries, so only then can they be forgotten."""
    raw.store(layout.SURVIVORS, 0, 0)
    if raw.load(layout.KEPT, 0) > _MEMO_ROOM // 2:
        raw.fill(layout.BUCKETS, 0, layout.ENTRIES - layout.BUCKETS)
        raw.store(layout.KEPT, 0, 0)


def mark() -> int:
    return raw.top()


def release(point: int) -> None:
    if raw.is_stressed():
        raw.fill(point, _RUBBISH, raw.top() - point)
    raw.set_top(point)


def duplicate(value: T) -> T:
    """A new instance with the same fields."""
    new = lists.allocate(raw.size_of(value))
    if raw.size_of(value) % (2 * WORD):
        raw.store(new, raw.size_of(value) - WORD, raw.load(value, raw.size_of(value) - WORD))
    for offset in range(0, raw.size_of(value) - WORD, 2 * WORD):
        raw.copy_two_words(new + offset, raw.address(value) + offset)
    return raw.like(value, new)


@define
class _Move:
    """Copies are made at the top of the heap, but refer to each other as if already moved."""

    floor: int  # What is below this stays.
    distance: int
    flags: int  # The address of a byte for each word above the floor, or 0 to spare the originals.


@raw.apart
def _moved(value: T, move: _Move) -> T:
    old = raw.address(value)
    if old < move.floor:
        return value
    flag = move.flags + (old - move.floor) // WORD
    if move.flags and raw.load_half(flag, 0) & 1:
        return raw.like(value, raw.load(old, 0))
    new = value.copy() if raw.is_list(value) else duplicate(value)  # type: ignore[attr-defined]
    final = raw.address(new) - move.distance
    if move.flags:
        raw.store_half(flag, 0, raw.load_half(flag, 0) | 1)
        raw.store(old, 0, final)
    if raw.is_list(value):
        if raw.can_move(new[0]):  # type: ignore[index]
            for place, item in enumerate(new):  # type: ignore[arg-type]
                new[place] = _moved(item, move)  # type: ignore[index]
        raw.store_half(new, layout.ITEMS, final + layout.HEADER)
    else:
        raw.replace_references(new, _moved, move)
    return raw.like(value, final)


def tidy(point: int, value: T) -> T:
    if raw.load(layout.STOP, 0):
        raw.trap()
    if raw.is_stressed() or raw.top() - point > _MUCH + 2 * raw.load(layout.SURVIVORS, 0):
        return keep_only(point, value)
    return value


@raw.apart
def keep_only(point: int, value: T) -> T:
    size = 0
    if raw.can_move(value):
        flag_bytes = ((raw.top() - point) // (WORD * WORD) + 2) * WORD
        move = _Move(point, 0, lists.allocate(flag_bytes))
        raw.fill(move.flags, 0, flag_bytes)
        copies = raw.top()
        move.distance = copies - point
        value = _moved(value, move)
        size = raw.top() - copies
        raw.move(point, copies, size)
    raw.store(layout.SURVIVORS, 0, size)
    release(point + size)
    return value


# An entry: three half-words, then the key at _KEY, then the copies that they refer to.
_NEXT, _MEMO, _VALUE, _KEY = 0, 4, 8, 16


def _bucket(memo: int, key: Key) -> int:
    mixed: Unsigned = memo * _SCATTER
    if raw.is_list(key):
        for number in raw.words(key):
            mixed = (mixed ^ mixed >> 29 ^ number) * _SCATTER
    else:
        mixed = (mixed ^ key) * _SCATTER  # type: ignore[operator]
    mixed = (mixed ^ mixed >> 32) * _SCATTER
    return layout.BUCKETS + 4 * (mixed >> 64 - layout.BUCKET_BITS)


def recall(memo: int, key: Key) -> int:
    """The address of the value, or 0."""
    entry = raw.load_half(_bucket(memo, key), 0)
    while entry:
        if raw.load_half(entry, _MEMO) == memo and raw.like(key, raw.load(entry, _KEY)) == key:
            return raw.load_half(entry, _VALUE)
        entry = raw.load_half(entry, _NEXT)
    return 0


@raw.apart
def keep(memo: int, key: Key, value: T) -> None:
    point, kept = raw.top(), raw.load(layout.KEPT, 0)
    move = _Move(raw.load(layout.HEAP, 0), 0, 0)
    bucket, entry = _bucket(memo, key), lists.allocate(_KEY + WORD)
    move.distance = entry - (layout.ENTRIES + kept)
    raw.store_half(entry, _NEXT, raw.load_half(bucket, 0))
    raw.store_half(entry, _MEMO, memo)
    raw.store_half(entry, _VALUE, raw.address(_moved(value, move)))
    raw.store(entry, _KEY, raw.address(_moved(key, move) if raw.is_list(key) else key))
    size = raw.top() - entry
    if kept + size <= _MEMO_ROOM:
        raw.move(layout.ENTRIES + kept, entry, size)
        raw.store(layout.KEPT, 0, kept + size)
        raw.store_half(bucket, 0, layout.ENTRIES + kept)
    raw.set_top(point)
