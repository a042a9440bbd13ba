"""What to draw for each kind of card, on screen or on paper. card.css is the design."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Collection
from importlib import resources
from pathlib import Path

from attrs import frozen

from rulesrun.check.columns import COLOUR_COLUMNS
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Face
from rulesrun.syntax.words import fold

IMAGE_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
_SAFE_COLOUR = re.compile(r"#(?:[0-9a-f]{3}){1,2}|[a-z]{3,20}")
# The browser's own everyday colours are garish, and some are too pale to carry white lettering.
INKS = {
    "black": "#23272f",
    "blue": "#2563b8",
    "brown": "#85532c",
    "crimson": "#b32440",
    "gold": "#a37a08",
    "gray": "#667080",
    "green": "#2c7d45",
    "grey": "#667080",
    "orange": "#c85f14",
    "pink": "#c43f83",
    "purple": "#7443a8",
    "red": "#c62832",
    "teal": "#147c80",
    "yellow": "#b08a00",
}
SPARE_INKS = [INKS[name] for name in ("blue", "orange", "teal", "purple", "green", "pink")]


@frozen
class Look:
    """Every string is the designer's own text, to be escaped, except `style`."""

    name: str
    deck: str
    count: int
    # The `corner` cell, or else its deck's first number, with that column's name as the label.
    corner: str
    corner_label: str
    symbol: str
    # The names in its row that its own name doesn't repeat, and its yes/no columns that say yes.
    kinds: tuple[str, ...]
    # Its other numbers, as (column, number).
    values: tuple[tuple[str, str], ...]
    text: str
    # `#rgb`, `#rrggbb` or one word of letters.
    colour: str
    # An image file inside the folder of the file that names it; else why it is not.
    image: Path | None
    image_problem: str
    # A playing card: its corner and symbol say it all, so `values` are left off.
    is_plain: bool

    @property
    def style(self) -> str:
        """The card element's `style`: its colour, and type sizes at which its words fit."""
        longest_word = max(map(len, self.name.split()), default=1)
        name_fit = min(1, 12 / longest_word, math.sqrt(22 / max(1, len(self.name))))
        text_fit = min(1, math.sqrt(70 / max(1, len(self.text))))
        return f"--colour:{self.colour};--name-fit:{name_fit:.2f};--text-fit:{text_fit:.2f}"


def card_css() -> str:
    return resources.files("rulesrun.api").joinpath("card.css").read_text(encoding="utf-8")


def looks_of(rules: Rules) -> list[Look]:
    """One look for each of `rules.faces`. The disk is touched only to find images."""
    families: dict[tuple[str, ...], int] = {}
    # The corners of a deck's cards all show the same column: the first that has numbers.
    corners: dict[str, str] = {}
    for key, column in rules.columns.items():
        for face in rules.faces:
            if type(face.attributes.get(key)) is int and key not in COLOUR_COLUMNS:
                corners.setdefault(face.deck, column.name)
    return [_look(rules, face, families, corners.get(face.deck)) for face in rules.faces]


def _look(
    rules: Rules, face: Face, families: dict[tuple[str, ...], int], corner_column: str | None
) -> Look:
    cells = face.attributes
    own = [
        (rules.columns[key].name, value)
        for key, value in cells.items()
        if key in rules.columns and key not in COLOUR_COLUMNS
    ]
    several = {c.name for c in rules.columns.values() if c.recipes or c.list_type}
    names = [value for column, value in own if isinstance(value, str) and column not in several]
    kinds = [name for name in names if f" {fold(name)} " not in f" {face.key} "]
    is_named_by_columns = len(kinds) < len(names)
    kinds += [column for column, value in own if value is True]
    if "counts as" in cells:
        kinds.append(f"counts as {cells['counts as']}")
    values = [
        (column, str(value)) for column, value in own if type(value) is int or column in several
    ]
    corner, label, text = str(cells.get("corner", "")), "", str(cells.get("text", ""))
    image, problem = _image(face)
    is_plain = bool(corner) and is_named_by_columns and not (text or image or kinds)
    # A short `corner` cell stands in for a missing symbol.
    symbol = str(cells.get("symbol", "" if is_plain or len(corner) > 2 else corner))
    if not corner and values and values[0][0] == corner_column:
        label, corner = values.pop(0)
    colour = _colour(face)
    if not colour:
        family = families.setdefault((face.deck, *(names or [face.name])[:1]), len(families))
        colour = SPARE_INKS[family % len(SPARE_INKS)]
    return Look(
        name=face.name,
        deck=face.deck,
        count=face.count or int(face.is_token),
        corner=corner,
        corner_label=label,
        symbol=symbol,
        kinds=tuple(kinds),
        values=tuple(values),
        text=text,
        colour=colour,
        image=image,
        image_problem=problem,
        is_plain=is_plain,
    )


def _colour(face: Face) -> str:
    written = next((face.attributes[key] for key in COLOUR_COLUMNS if key in face.attributes), "")
    return ink_of(str(written))


def ink_of(written: str) -> str:
    """A colour that is safe in a style, or ""."""
    word = written.lower().replace(" ", "")
    return INKS.get(word, word) if _SAFE_COLOUR.fullmatch(word) else ""


def _image(face: Face) -> tuple[Path | None, str]:
    written = str(face.attributes.get("image", ""))
    if not written:
        return None, ""
    path, problem = file_beside((face.image_span or face.span).source.path, written, IMAGE_TYPES)
    return path, problem and f"The image of `{face.name}`, `{written}`, {problem}"


def file_beside(naming: str, written: str, endings: Collection[str]) -> tuple[Path | None, str]:
    """The file that the file `naming` means, or else the end of a sentence on why it can't."""
    try:
        folder = Path(os.path.realpath(os.path.dirname(naming)))
        path = folder / written.replace("\\", "/")
        # On Windows, merely looking at a path on another computer would call it.
        if not path.drive.startswith("\\") or path.drive == folder.drive:
            path = Path(os.path.realpath(path))
        if not path.is_relative_to(folder):
            return None, "must be inside the folder of the file that names it."
        exists = path.is_file()
    except (OSError, ValueError):
        return None, "is not the name of a file."
    if path.suffix.lower() not in endings:
        return None, f"must end in one of {', '.join(endings)}."
    return (path, "") if exists else (None, "can't be found.")
