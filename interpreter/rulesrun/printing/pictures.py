"""Reads the cards' images, to be embedded in the page."""

from __future__ import annotations

import base64
import re
from collections.abc import Sequence
from pathlib import Path

from rulesrun.api.looks import IMAGE_TYPES, Look
from rulesrun.ir.things import Face
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Diagnostic, RulesError

LARGEST_IMAGE = 10_000_000
ALL_IMAGES = 200_000_000
# Browsers go by a picture's first bytes, whatever its name says.
_PIXELS = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp", re.DOTALL)
_HINT = "Mend the card's `image` cell, or empty it."


def read_pictures(faces: Sequence[Face], looks: Sequence[Look]) -> list[str]:
    """A data URL for each look, or "". Raises RulesError for every image that can't be used."""
    urls: dict[Path | None, str] = {None: ""}
    problems = []
    room = ALL_IMAGES
    for face, look in zip(faces, looks, strict=True):
        problem = look.image_problem if look.count else ""
        if look.count and look.image and look.image not in urls:
            try:
                data = _read(look.image, room)
            except ValueError as error:
                problem = f"The image of `{look.name}`, `{look.image.name}`, {error}."
            else:
                room -= len(data)
                encoded = base64.b64encode(data).decode()
                urls[look.image] = f"data:{IMAGE_TYPES[look.image.suffix.lower()]};base64,{encoded}"
        if problem:
            problems.append(Diagnostic(problem, face.span, _HINT))
    if problems:
        raise RulesError(*problems[: limits.MISTAKES_REPORTED])
    return [urls.get(look.image, "") for look in looks]


def _read(path: Path, room: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_IMAGE + 1)
    except OSError as error:
        raise ValueError(f"can't be read: {error.strerror}") from None
    if len(data) > LARGEST_IMAGE:
        raise ValueError(f"is larger than {LARGEST_IMAGE // 10**6} MB")
    if len(data) > room:
        raise ValueError(f"brings the images to more than {ALL_IMAGES // 10**6} MB")
    if not (b"<svg" in data if path.suffix.lower() == ".svg" else _PIXELS.match(data)):
        raise ValueError("is not really a picture")
    return data
