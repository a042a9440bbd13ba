"""Stable sorting, and heaps that keep their items where `heapq` would."""

# mypy: disable-error-code="operator"

from __future__ import annotations

from typing import TypeVar

from rulesrun.native.library import raw
from rulesrun.native.library.lists import Words

T = TypeVar("T")
_SHORT = 16


def sort(items: list[T], reverse: bool) -> None:
    if not raw.is_whole(items[0]) or len(items) > _SHORT:
        sort_by(raw.words(items), items.copy(), reverse)
        return
    # More comparisons than by insertion, but no jump depends on them.
    for end in range(1, len(items)):
        greatest = items[end]
        for place in range(end):
            item = items[place]
            items[place], greatest = min(item, greatest), max(item, greatest)  # type: ignore[call-overload]
        items[end] = greatest
    if reverse:
        items.reverse()


@raw.apart
def sort_by(items: Words, keys: list[T], reverse: bool) -> None:
    if reverse:
        items.reverse()
        keys.reverse()
    _sort_part(items, keys, 0, len(items))
    if reverse:
        items.reverse()


def _sort_part(items: Words, keys: list[T], first: int, end: int) -> None:
    if end - first > _SHORT:
        middle = (first + end) >> 1
        _sort_part(items, keys, first, middle)
        _sort_part(items, keys, middle, end)
        _merge(items, keys, first, middle, end)
        return
    for place in range(first + 1, end):
        item, key, hole = items[place], keys[place], place
        while hole > first and key < keys[hole - 1]:
            items[hole], keys[hole] = items[hole - 1], keys[hole - 1]
            hole -= 1
        items[hole], keys[hole] = item, key


def _merge(items: Words, keys: list[T], to: int, right: int, end: int) -> None:
    point = raw.top()
    left_items, left_keys = items[to:right], keys[to:right]
    for left, key in enumerate(left_keys):
        while right < end and keys[right] < key:
            items[to], keys[to] = items[right], keys[right]
            to += 1
            right += 1
        items[to], keys[to] = left_items[left], key
        to += 1
    raw.set_top(point)


def _rise(heap: list[T], hole: int, item: T) -> None:
    while hole and item < heap[(hole - 1) >> 1]:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = item


def heappush(heap: list[T], item: T) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, item)


def heappop(heap: list[T]) -> T:
    last = heap.pop()
    if not heap:
        return last
    least, hole, child = heap[0], 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    _rise(heap, hole, last)
    return least
