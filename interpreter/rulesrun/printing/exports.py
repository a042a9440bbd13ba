"""The files that a print shop, Tabletop Simulator and Screentop each take."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen
from PIL import Image, ImageOps

from rulesrun.printing.drawing import Card, Deck, Drawings, for_file_name, name_of, png_of
from rulesrun.printing.pack import Design
from rulesrun.printing.sizes import INCH

Files = dict[str, bytes]

SHOP_DPI = 300
# Both virtual tables want pictures no larger than this.
_LARGEST_SHEET = 4096
# Five cards to a sheet's side: fewer than could fit, so that small print stays sharp.
_LONG_SIDE = _LARGEST_SHEET // 5
# Tabletop Simulator's decks have from 2 by 2 to 10 by 7 cards to a sheet.
_FEWEST, _MOST_COLUMNS, _MOST_ROWS = 2, 10, 7
_THUMBNAIL = (256, 256)
# It reads `[b]` as bold, and `{de}` as the start of a translation.
_NO_CODES = str.maketrans("[]{}", "()()")


def for_print_shop(decks: Sequence[Deck], drawings: Drawings) -> Files:
    pixels = drawings.pixels(SHOP_DPI / INCH)
    files = {}
    for deck in decks:
        names = {
            f"{number:03}-{for_file_name(name_of(card))}-x{count}": card
            for number, (card, count) in enumerate(deck.cards.items(), 1)
        }
        for name, piece in [*names.items(), ("back", deck.back)]:
            picture = drawings.picture(piece, pixels)
            files[f"{deck.stem}-{name}.png"] = png_of(picture, dpi=(SHOP_DPI, SHOP_DPI))
    return files


@frozen
class _DeckSheet:
    """Cards side by side with no gaps, in rows from the top left."""

    cards: Sequence[Card]
    columns: int
    rows: int
    png: bytes


def _cell(drawings: Drawings) -> tuple[int, int]:
    return drawings.pixels(_LONG_SIDE / max(drawings.size.width, drawings.size.height))


def _deck_sheets(cards: Sequence[Card], drawings: Drawings) -> Iterator[_DeckSheet]:
    width, height = cell = _cell(drawings)
    most_columns = min(_MOST_COLUMNS, _LARGEST_SHEET // width)
    capacity = most_columns * min(_MOST_ROWS, _LARGEST_SHEET // height)
    for start in range(0, len(cards), capacity):
        some = cards[start : start + capacity]
        rows = max(_FEWEST, math.ceil(len(some) / most_columns))
        columns = max(_FEWEST, math.ceil(len(some) / rows))
        sheet = Image.new("RGB", (columns * width, rows * height), "white")
        pictures = {card: drawings.picture(card, cell) for card in set(some)}
        for place, card in enumerate(some):
            sheet.paste(pictures[card], (place % columns * width, place // columns * height))
        yield _DeckSheet(some, columns, rows, png_of(sheet))


def for_screentop(decks: Sequence[Deck], drawings: Drawings) -> Files:
    """Every copy has a place of its own, so that one of each variant makes the deck."""
    files = {}
    for deck in decks:
        for number, sheet in enumerate(_deck_sheets(deck.copies, drawings), 1):
            shape = f"{sheet.rows}-rows-{sheet.columns}-columns-{len(sheet.cards)}-cards"
            files[f"{deck.stem}-sheet-{number}-{shape}.png"] = sheet.png
        files[f"{deck.stem}-back.png"] = png_of(drawings.picture(deck.back, _cell(drawings)))
    return files


def for_tabletop_simulator(
    decks: Sequence[Deck], drawings: Drawings, name: str, address: str
) -> Files:
    """A saved object, its thumbnail and its pictures, which it will look for under `address`."""
    files: Files = {}

    def url_of(png: bytes, label: str) -> str:
        # It keeps a picture by its address, so a changed one needs a new address.
        file = f"{label}-{hashlib.sha256(png).hexdigest()[:8]}.png"
        files[file] = png
        return address + file

    objects = []
    sheet_number = 0
    for place, deck in enumerate(decks):
        # An address is safest in plain English letters.
        stem = deck.stem.encode("ascii", "ignore").decode().rstrip("-")
        back = url_of(png_of(drawings.picture(deck.back, _cell(drawings))), f"{stem}-back")
        cards = []
        for sheet in _deck_sheets(list(deck.cards), drawings):
            sheet_number += 1
            described = {
                "FaceURL": url_of(sheet.png, f"{stem}-sheet-{sheet_number}"),
                "BackURL": back,
                "NumWidth": sheet.columns,
                "NumHeight": sheet.rows,
                # Or the sheet's last card is what others would see in a player's hand.
                "BackIsHidden": True,
                "UniqueBack": False,
            }
            for index, card in enumerate(sheet.cards):
                text = card.look.text if isinstance(card, Design) else ""
                state = _object("Card", name_of(card), text, place) | {
                    "CardID": sheet_number * 100 + index,
                    "CustomDeck": {str(sheet_number): described},
                }
                cards += [state] * deck.cards[card]
        objects.append(_pile(deck.name, cards, place))
    saved = {"SaveName": name.translate(_NO_CODES), "ObjectStates": objects}
    first = drawings.picture(decks[0].copies[0], _cell(drawings))
    return files | {
        f"{name}.json": json.dumps(saved, indent=1).encode(),
        f"{name}.png": png_of(ImageOps.pad(first, _THUMBNAIL, color="white")),
    }


def _pile(name: str, cards: list[dict[str, Any]], place: int) -> dict[str, Any]:
    """A deck needs two cards."""
    if len(cards) == 1:
        return cards[0]
    return _object("DeckCustom", name, "", place) | {
        "Hands": False,
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }


def _object(kind: str, name: str, text: str, place: int) -> dict[str, Any]:
    """Face down, beside the deck before it."""
    row, column = divmod(place, 8)
    return {
        "Name": kind,
        "Transform": {
            **{"posX": 3.5 * column, "posY": 1, "posZ": -4.5 * row},
            **{"rotX": 0, "rotY": 180, "rotZ": 180},
            **{"scaleX": 1, "scaleY": 1, "scaleZ": 1},
        },
        "Nickname": name.translate(_NO_CODES),
        "Description": text.translate(_NO_CODES),
        "ColorDiffuse": {"r": 0.7, "g": 0.7, "b": 0.7},
        "Hands": True,
        "HideWhenFaceDown": True,
    }
