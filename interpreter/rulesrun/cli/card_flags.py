"""What `print` and `export` share: which cards, at what size, and where to."""

from __future__ import annotations

import argparse
import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from rulesrun.cli import common
from rulesrun.printing.sizes import CARD_SIZES, INCH, PAPERS, SIDES, CardSize, Size
from rulesrun.syntax import limits

_WIDEST_BLEED = 6
_LENGTH = r"([0-9]{1,3}(?:[.,][0-9]{1,4})?)"


def add_card_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a rules file, or a bundled game")
    copies = "copies of the reference cards (default 1; 0 for none)"
    add("--references", type=_copies, default=1, metavar="N", help=copies)
    sizes = f"{', '.join(CARD_SIZES)}, or millimetres like 59x91 (default poker)"
    add("--size", type=_size, metavar="SIZE", help=sizes)


def _copies(text: str) -> int:
    if text not in map(str, range(limits.PLAYERS + 1)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {limits.PLAYERS}")
    return int(text)


def _size(text: str) -> CardSize:
    words = text.lower().replace(" ", "")
    if words in CARD_SIZES:
        return CARD_SIZES[words]
    if found := re.fullmatch(rf"{_LENGTH}[x\u00d7]{_LENGTH}(mm|in)?", words):
        sides = [_millimetres(side, found[3]) for side in (found[1], found[2])]
        if all(SIDES[0] <= side <= SIDES[-1] for side in sides):
            return CardSize(Size(*sides), Size(*sides))
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a size: use {', '.join(CARD_SIZES)}, or one like 59x91 or 2.5x4in, "
        f"with sides of {SIDES[0]} to {SIDES[-1]} mm"
    )


def paper_name(text: str) -> str:
    if text.title() not in PAPERS:
        raise argparse.ArgumentTypeError(f"{text!r} is not {' or '.join(PAPERS)}")
    return text.title()


def bleed(text: str) -> float:
    found = re.fullmatch(f"{_LENGTH} ?(mm|in)?", text.lower())
    if not found or _millimetres(found[1], found[2]) > _WIDEST_BLEED:
        raise argparse.ArgumentTypeError(f"{text!r} is not from 0 to {_WIDEST_BLEED} millimetres")
    return _millimetres(found[1], found[2])


def _millimetres(number: str, unit: str | None) -> float:
    return float(number.replace(",", ".")) * (INCH if unit == "in" else 1)


@contextlib.contextmanager
def explaining_failure(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Check that the folder exists and the file is not open, or name another with --out."
        raise common.bad_call(f"I can't write `{out}`: {error.strerror}.", hint) from None
