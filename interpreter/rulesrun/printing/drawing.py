"""Cards as pictures: each is drawn as a page of a PDF, just as for paper."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence

import pypdfium2
from attrs import astuple, frozen
from PIL import Image

from rulesrun.printing.pack import Design, Pack
from rulesrun.printing.page import Piece, Sheet, back_of
from rulesrun.printing.pdf import pdf_of
from rulesrun.printing.reference import Reference
from rulesrun.printing.sizes import INCH, Grid, Size

Card = Design | Reference

_CSS_PIXEL = INCH / 96
_POINT = INCH / 72


@frozen
class Deck:
    name: str
    # Starts the names of its files. The number keeps apart decks whose names come out alike.
    stem: str
    # Each different card, with its number of copies.
    cards: dict[Card, int]

    @property
    def back(self) -> Piece:
        return back_of(next(iter(self.cards)))

    @property
    def copies(self) -> list[Card]:
        return [card for card, count in self.cards.items() for _ in range(count)]


def decks_of(pack: Pack) -> list[Deck]:
    by_name: dict[str, dict[Card, int]] = {}
    for design in pack.designs:
        by_name.setdefault(design.look.deck, {})[design] = design.look.count
    piles = list(by_name.items())
    if references := pack.references:
        piles.append(("Reference", {card: references.count(card) for card in references}))
    return [
        Deck(name, f"{number}-{for_file_name(name)}", cards)
        for number, (name, cards) in enumerate(piles, 1)
    ]


def name_of(card: Card) -> str:
    return card.look.name if isinstance(card, Design) else card.title


def for_file_name(name: str) -> str:
    """Short, and with nothing that any system or shell gives a meaning to."""
    words = "".join(letter if letter.isalnum() else " " for letter in name[:24]).split()
    return "-".join(words) or "card"


class Drawings:
    """Every front and back of these decks."""

    def __init__(self, pack: Pack, decks: Sequence[Deck], size: Size, bleed: float = 0) -> None:
        pieces = dict.fromkeys(piece for deck in decks for piece in (*deck.cards, deck.back))
        self._pages = {piece: page for page, piece in enumerate(pieces)}
        self.size = size.grown(bleed)
        # The browser puts edges on whole pixels of its own, which would leave a white sliver.
        whole = Size(
            *(_CSS_PIXEL * math.ceil(side / _CSS_PIXEL - 1e-6) for side in astuple(self.size))
        )
        grid = Grid(whole, whole.grown(-bleed), bleed, margin=0)
        pdf = pdf_of(pack, [Sheet(grid, [piece]) for piece in pieces])
        self.warnings = pdf.warnings
        self._document = pypdfium2.PdfDocument(pdf.content)

    def pixels(self, per_millimetre: float) -> tuple[int, int]:
        return round(self.size.width * per_millimetre), round(self.size.height * per_millimetre)

    def picture(self, piece: Piece, pixels: tuple[int, int]) -> Image.Image:
        page = self._document[self._pages[piece]]
        # The browser rounds the page's size up too. What it adds lies to the right and below.
        scale = pixels[0] / self.size.width * _POINT
        picture: Image.Image = page.render(scale=scale).to_pil().convert("RGB")
        page.close()
        return picture.crop((0, 0, *pixels))


def png_of(picture: Image.Image, **settings: object) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", **settings)
    return file.getvalue()
