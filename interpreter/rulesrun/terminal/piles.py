"""Lays a row's piles side by side, each under its number or name, with its top card last."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any

from rich.text import Text

from rulesrun.syntax.diagnostics import printable
from rulesrun.terminal.narration import counted

Data = dict[str, Any]
# Gives the words for one card, and for so many copies of it.
Naming = Callable[[Data, int], Text]

_BACK, _VACANT = "###", "-"
_MOST_BACKS = 6
_LONGEST_FAN = 20
_GAP = 2


def side_by_side(
    piles: Sequence[Data], naming: Naming, width: int, is_stacked: bool, in_full: bool
) -> Text:
    """Piles that don't fit the width go on below."""
    title = Text(printable(piles[0]["row"]) + " " * _GAP, "dim")
    columns = [
        [Text(printable(str(pile["key"])), "dim"), *_lines(pile, naming, is_stacked, in_full)]
        for pile in piles
    ]
    room = width - title.cell_len
    widths = [max(line.cell_len for line in column) + _GAP for column in columns]
    if max(widths) * len(widths) <= room + _GAP:
        widths = [max(widths)] * len(widths)
    bands: list[list[int]] = []
    for index, needed in enumerate(widths):
        if not bands or sum(widths[other] for other in bands[-1]) + needed > room + _GAP:
            bands.append([])
        bands[-1].append(index)
    lines: list[Text] = []
    for band in bands:
        for cells in zip_longest(*(columns[index] for index in band), fillvalue=Text()):
            line = Text(" " * title.cell_len) if lines else Text() + title
            for index, cell in zip(band, cells, strict=True):
                line += Text() + cell + " " * (widths[index] - cell.cell_len)
            line.rstrip()
            lines.append(line)
    return Text("\n").join(lines)


def _lines(pile: Data, naming: Naming, is_stacked: bool, in_full: bool) -> list[Text]:
    cards = pile["cards"]
    if not cards:
        return [Text(_VACANT, "dim")]
    is_one_kind = cards[0] and all(card == cards[0] for card in cards)
    if is_one_kind and cards[0] == {"name": pile["key"], "tokens": {}}:
        return [Text(counted(len(cards), "card"))]
    if is_stacked and not in_full:
        if not cards[0] or (pile["sight"] == "hidden" and not pile.get("shows_top")):
            return [Text(counted(len(cards), "card"))]
        return [Text() + naming(cards[0], 1) + Text(f" ({len(cards)})" * (len(cards) > 1), "dim")]
    lines = list(_fanned(pile, naming))
    if len(lines) > _LONGEST_FAN and not in_full:
        lines[: -_LONGEST_FAN + 1] = [Text("...", "dim")]
    return lines


def _fanned(pile: Data, naming: Naming) -> Iterator[Text]:
    ways = pile.get("is_face_up") or [True] * len(pile["cards"])
    for (card, is_up), run in groupby(reversed(list(zip(pile["cards"], ways, strict=True)))):
        copies = len(list(run))
        if card:
            name = naming(card, copies)
            yield name if is_up else Text("[", "dim") + name + Text("]", "dim")
        elif copies > _MOST_BACKS:
            yield Text(f"{_BACK} {copies}", "dim")
        else:
            yield from [Text(_BACK, "dim")] * copies
