"""Sizes of cards and paper, and where cards go on a sheet. Lengths are millimetres."""

from __future__ import annotations

from attrs import frozen

INCH = 25.4
# What print shops ask for, both beyond the cut and clear of lettering inside it.
SHOP_MARGIN = INCH / 8
# Room for the cutting marks, and for the edge that a printer can't reach.
_PAPER_MARGIN = 6
_ROUNDING = 1e-9
SIDES = range(40, 181)


@frozen
class Size:
    width: float
    height: float

    def __str__(self) -> str:
        return f"{self.width:g} x {self.height:g} mm"

    def grown(self, margin: float) -> Size:
        return Size(self.width + 2 * margin, self.height + 2 * margin)


@frozen
class CardSize:
    """Sleeves are sold in whole millimetres, and print shops cut to quarters of an inch."""

    on_paper: Size
    in_shops: Size


def _card(width: int, height: int, inches_wide: float, inches_high: float) -> CardSize:
    return CardSize(Size(width, height), Size(inches_wide * INCH, inches_high * INCH))


CARD_SIZES = {
    "poker": _card(63, 88, 2.5, 3.5),
    "bridge": _card(57, 88, 2.25, 3.5),
    "mini": _card(44, 63, 1.75, 2.5),
    "tarot": _card(70, 120, 2.75, 4.75),
    "square": _card(70, 70, 2.75, 2.75),
    "jumbo": _card(89, 140, 3.5, 5.5),
}
POKER = CARD_SIZES["poker"].on_paper
TOKEN = Size(22, 22)
PAPERS = {"A4": Size(210, 297), "Letter": Size(8.5 * INCH, 11 * INCH)}
# Narrower than A4 and shorter than Letter, for a web page that can't know which it will get.
EITHER_PAPER = Size(205, 278)


@frozen
class Grid:
    """Pieces of one size in the middle of a sheet, so that its two sides line up."""

    paper: Size
    piece: Size
    bleed: float = 0
    # The pieces lie on their sides, since more fit that way.
    is_turned: bool = False
    margin: float = _PAPER_MARGIN

    @classmethod
    def fullest(cls, paper: Size, piece: Size, bleed: float = 0) -> Grid:
        ways = (cls(paper, piece, bleed, is_turned) for is_turned in (False, True))
        return max(ways, key=lambda grid: grid.capacity)

    @property
    def cell(self) -> Size:
        whole = self.piece.grown(self.bleed)
        return Size(whole.height, whole.width) if self.is_turned else whole

    @property
    def columns(self) -> int:
        return int((self.paper.width - 2 * self.margin) / self.cell.width + _ROUNDING)

    @property
    def rows(self) -> int:
        return int((self.paper.height - 2 * self.margin) / self.cell.height + _ROUNDING)

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    @property
    def design_width(self) -> float:
        """The width of the largest poker-shaped card that fits the piece: it sets the type."""
        return min(self.piece.width, self.piece.height * POKER.width / POKER.height)

    def corner(self, place: int, is_back: bool = False) -> tuple[float, float]:
        """From the paper's left and top. A sheet turns over like a page of a book."""
        row, column = divmod(place, self.columns)
        if is_back:
            column = self.columns - 1 - column
        return (
            self.paper.width / 2 + (column - self.columns / 2) * self.cell.width,
            self.paper.height / 2 + (row - self.rows / 2) * self.cell.height,
        )

    def cuts(self, cells: int, length: float) -> list[float]:
        """Where to cut along a line of cells, from its start."""
        sides = (self.bleed, length - self.bleed)
        return sorted({round(cell * length + side, 3) for cell in range(cells) for side in sides})
