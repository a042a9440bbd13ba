"""Lays a pack out on sheets, as one HTML page that needs no other file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from importlib import resources

import jinja2
from attrs import frozen

from rulesrun.api.looks import INKS, card_css
from rulesrun.api.pictures import Back
from rulesrun.printing.pack import Design, Pack
from rulesrun.printing.reference import Reference
from rulesrun.printing.sizes import EITHER_PAPER, POKER, SHOP_MARGIN, TOKEN, Grid
from rulesrun.printing.tokens import Token

Piece = Design | Reference | Back | Token

WEB_GRID = Grid(EITHER_PAPER, POKER)
# How a page made here is told from one of the designer's own.
SIGNATURE = '<meta name="generator" content="rulesrun print">'
# Chinese, Japanese and Korean draw the same characters differently, and their alphabets tell which.
_LANGUAGES = {"ja": "[\u3041-\u30fa]", "ko": "[\uac00-\ud7a3]"}


@frozen
class Sheet:
    """One side of a sheet of paper."""

    grid: Grid
    pieces: Sequence[Piece]
    is_back: bool = False


def sheets_of(pack: Pack, grid: Grid, with_backs: bool = False) -> list[Sheet]:
    cards: list[Piece] = [d for d in pack.designs for _ in range(d.look.count)]
    sheets = []
    for pieces, on in ((cards + pack.references, grid), (pack.tokens, Grid(grid.paper, TOKEN))):
        for at in range(0, len(pieces), on.capacity):
            fronts = pieces[at : at + on.capacity]
            sheets.append(Sheet(on, fronts))
            if with_backs:
                sheets.append(Sheet(on, [back_of(piece) for piece in fronts], is_back=True))
    return sheets


def back_of(piece: Piece) -> Piece:
    if isinstance(piece, Reference):
        return Back("Reference", INKS["grey"])
    return piece.back if isinstance(piece, Design) else piece


def language_of(words: str) -> str:
    return next((code for code, has in _LANGUAGES.items() if re.search(has, words)), "en")


def render(pack: Pack, sheets: Sequence[Sheet]) -> str:
    folder = resources.files("rulesrun.printing")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["kind"] = lambda piece: type(piece).__name__
    environment.filters["mm"] = lambda length: f"{length:.3f}mm"
    template = environment.from_string(folder.joinpath("page.html").read_text(encoding="utf-8"))
    # Each picture is embedded once, however many cards show it.
    pieces = (piece for sheet in sheets for piece in sheet.pieces)
    pictures = dict.fromkeys(
        p.picture for p in pieces if isinstance(p, Design | Back) and p.picture
    )
    words = "".join(design.look.name + design.look.text for design in pack.designs)
    return template.render(
        pack=pack,
        sheets=sheets,
        pictures={url: number for number, url in enumerate(pictures)},
        language=language_of(words),
        safe=SHOP_MARGIN,
        signature=SIGNATURE,
        css=card_css() + folder.joinpath("sheets.css").read_text(encoding="utf-8") + pack.own_css,
    )
