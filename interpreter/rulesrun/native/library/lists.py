"""Lists. What only moves items about takes `Words`, and so serves lists of every type."""

from __future__ import annotations

from typing import TypeVar

from rulesrun.native.layout import CAPACITY, HEADER, ITEMS, LENGTH, MOST_BYTES, WORD
from rulesrun.native.library import raw
from rulesrun.subset import Unsigned

T = TypeVar("T")
Words = list[int]
_LONG = 64  # From this many items on, a call to the system's copying is worth its cost.


def allocate(size: int) -> int:
    """Needs no check: the first write past the end of memory traps."""
    address = raw.top()
    raw.set_top(address + size)
    return address


def made(length: int, capacity: int) -> Words:
    """A list whose items are yet to be written."""
    address = allocate(HEADER + capacity * WORD)
    raw.store_half(address, ITEMS, address + HEADER)
    raw.store_half(address, LENGTH, length)
    raw.store_half(address, CAPACITY, capacity)
    return raw.words(address)


def with_room(capacity: int) -> Words:
    if capacity > MOST_BYTES // WORD:
        raw.trap()
    return made(0, max(capacity, 0))


def start(items: Words) -> int:
    return raw.load_half(items, ITEMS)


def _copy_fresh(to: int, source: int, count: int) -> None:
    """May write two words too many."""
    if count >= _LONG:
        raw.move(to, source, count * WORD)
        return
    end = source + count * WORD
    while True:
        raw.copy_two_words(to, source)
        to += 2 * WORD
        source += 2 * WORD
        if source >= end:
            return


@raw.apart
def _grow(items: Words, needed: int) -> None:
    capacity = 2 * needed + 6
    address = allocate(capacity * WORD)
    _copy_fresh(address, start(items), len(items))
    raw.store_half(items, ITEMS, address)
    raw.store_half(items, CAPACITY, capacity)


def append(items: list[T], item: T) -> None:
    length = len(items)
    if length == raw.load_half(items, CAPACITY):
        _grow(raw.words(items), length)
    raw.store_half(items, LENGTH, length + 1)
    items[length] = item


@raw.apart
def extend(items: Words, more: Words) -> None:
    length, count = len(items), len(more)
    if length + count > raw.load_half(items, CAPACITY):
        _grow(items, length + count)
    for place in range(count):
        items[length + place] = more[place]
    raw.store_half(items, LENGTH, length + count)


def _part(items: Words, first: int, count: int) -> Words:
    part = made(count, count + 4)
    _copy_fresh(raw.address(part) + HEADER, start(items) + first * WORD, count)
    return part


@raw.apart
def copy(items: Words) -> Words:
    return _part(items, 0, len(items))


@raw.apart
def sliced(items: Words, first: Unsigned, end: Unsigned) -> Words:
    if (first | end) >> 63:
        raw.trap()
    end = min(end, len(items))
    first = min(first, end)
    return _part(items, first, end - first)


@raw.apart
def concatenated(first: Words, second: Words) -> Words:
    both = made(len(first) + len(second), len(first) + len(second) + 2)
    _copy_fresh(start(both), start(first), len(first))
    _copy_fresh(start(both) + len(first) * WORD, start(second), len(second))
    return both


def filled(item: T, count: int) -> list[T]:
    items: list[T] = raw.like([item], with_room(count))
    raw.store_half(items, LENGTH, max(count, 0))
    for place in range(count):
        items[place] = item
    return items


def repeated(items: Words, times: int) -> Words:
    result = with_room(len(items) * min(max(times, 0), MOST_BYTES))
    for _ in range(times if items else 0):
        extend(result, items)
    return result


def clear(items: Words) -> None:
    raw.store_half(items, LENGTH, 0)


def cut(items: Words, length: int) -> None:
    if length < 0:
        raw.trap()
    raw.store_half(items, LENGTH, min(length, len(items)))


def delete(items: Words, place: Unsigned) -> None:
    if place >= len(items):
        raw.trap()
    raw.store_half(items, LENGTH, len(items) - 1)
    address, end = start(items) + place * WORD, start(items) + len(items) * WORD
    while address < end:
        raw.store(address, 0, raw.load(address, WORD))
        address += WORD


def pop_last(items: list[T]) -> T:
    last = len(items) - 1
    if last < 0:
        raw.trap()
    raw.store_half(items, LENGTH, last)
    return items[last]


def pop(items: list[T], place: int) -> T:
    if place < 0:
        place += len(items)
    item = items[place]
    delete(raw.words(items), place)
    return item


def insert(items: list[T], place: int, item: T) -> None:
    hole = len(items)
    if place < 0:
        place = max(place + hole, 0)
    items.append(item)
    while hole > place:
        items[hole] = items[hole - 1]
        hole -= 1
    items[hole] = item


def contains(items: list[T], item: T) -> bool:
    return any(each == item for each in items)


def index(items: list[T], item: T) -> int:
    for place, each in enumerate(items):
        if each == item:
            return place
    raw.trap()
    return 0


def remove(items: list[T], item: T) -> None:
    delete(raw.words(items), index(items, item))


def count(items: list[T], item: T) -> int:
    return sum(each == item for each in items)


def reverse(items: Words) -> None:
    low, high = 0, len(items) - 1
    while low < high:
        items[low], items[high] = items[high], items[low]
        low += 1
        high -= 1


def backwards(items: Words) -> Words:
    result = copy(items)
    reverse(result)
    return result


def equal(first: list[T], second: list[T]) -> bool:
    if len(first) != len(second) or (first is None) != (second is None):
        return False
    return all(item == second[place] for place, item in enumerate(first))


def order(first: list[T], second: list[T]) -> int:
    """Negative if the first comes first, and 0 if they are equal."""
    for place in range(min(len(first), len(second))):
        if first[place] != second[place]:
            return -1 if first[place] < second[place] else 1  # type: ignore[operator]
    return len(first) - len(second)
