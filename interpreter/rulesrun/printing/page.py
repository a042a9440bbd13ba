"""Lays a pack out on sheets, as one HTML page that needs no other file."""

from __future__ import annotations

from importlib import resources

import jinja2

from rulesrun.api.looks import card_css
from rulesrun.printing.pack import Design, Pack
from rulesrun.printing.reference import Reference

CARDS_ON_A_SHEET = 9
# How a page made here is told from one of the designer's own.
SIGNATURE = '<meta name="generator" content="rulesrun print">'


def sheets_of(pack: Pack) -> list[list[Design | Reference]]:
    cards: list[Design | Reference] = [d for d in pack.designs for _ in range(d.look.count)]
    cards += pack.references
    return [cards[at : at + CARDS_ON_A_SHEET] for at in range(0, len(cards), CARDS_ON_A_SHEET)]


def render(pack: Pack) -> str:
    folder = resources.files("rulesrun.printing")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(folder.joinpath("page.html").read_text(encoding="utf-8"))
    # Each picture is embedded once, however many cards show it.
    pictures = dict.fromkeys(design.picture for design in pack.designs if design.picture)
    return template.render(
        pack=pack,
        sheets=sheets_of(pack),
        pictures={url: number for number, url in enumerate(pictures)},
        signature=SIGNATURE,
        css=card_css() + folder.joinpath("sheets.css").read_text(encoding="utf-8"),
    )
