"""Reads the cards' images and the decks' backs, to be embedded in the page."""

from __future__ import annotations

import base64
import re
from pathlib import Path

from attrs import evolve, frozen

from rulesrun.api.loaded import Loaded
from rulesrun.api.looks import IMAGE_TYPES, Look, file_beside, ink_of, looks_of
from rulesrun.api.styles import own_css
from rulesrun.ir.things import Face
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span

LARGEST_IMAGE = 10_000_000
ALL_IMAGES = 200_000_000
# Browsers go by a picture's first bytes, whatever its name says.
_PIXELS = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp", re.DOTALL)
_HINT = "Mend the card's `image` cell, or empty it."
_BACK_HINT = 'Write a colour or a picture, like: back "green", or back "art/back.png"'


@frozen
class Back:
    """As it stands, the back that all decks share, so that they can be shuffled together."""

    label: str = ""
    colour: str = ""
    picture: str = ""


class Pictures:
    """Reads each file once, as a data URL. What can't be used is kept for `check`."""

    def __init__(self) -> None:
        self._urls: dict[Path, str] = {}
        self._room = ALL_IMAGES
        self.problems: list[Diagnostic] = []

    def of_card(self, face: Face, look: Look) -> str:
        if look.image_problem:
            self.problems.append(Diagnostic(look.image_problem, face.span, _HINT))
        lead = f"The image of `{look.name}`"
        return self._url(look.image, lead, face.span, _HINT) if look.image else ""

    def back_of(self, deck: nodes.Deck) -> Back:
        if deck.back is None:
            return Back()
        from tinycss2.color3 import parse_color

        written, span = deck.back.value, deck.back.span
        if (colour := ink_of(written)) and parse_color(colour):
            return Back(deck.name.text, colour)
        lead = f"The back of `{deck.name.text}`"
        path, problem = file_beside(span.source.path, written, IMAGE_TYPES)
        if path:
            return Back(picture=self._url(path, lead, span, _BACK_HINT))
        problem = problem if "." in written else "is neither a colour nor a picture."
        self.problems.append(Diagnostic(f"{lead}, `{written}`, {problem}", span, _BACK_HINT))
        return Back()

    def check(self) -> None:
        if self.problems:
            raise RulesError(*self.problems[: limits.MISTAKES_REPORTED])

    def _url(self, path: Path, lead: str, span: Span, hint: str) -> str:
        if path not in self._urls:
            try:
                data = _read(path, self._room)
            except ValueError as error:
                self.problems.append(Diagnostic(f"{lead}, `{path.name}`, {error}.", span, hint))
                return ""
            self._room -= len(data)
            encoded = base64.b64encode(data).decode()
            self._urls[path] = f"data:{IMAGE_TYPES[path.suffix.lower()]};base64,{encoded}"
        return self._urls[path]


def warnings_about_looks(game: Loaded) -> list[Diagnostic]:
    """What would stop the cards from being printed. The game still plays."""
    pictures = Pictures()
    for deck in game.merged.of_kind(nodes.Deck):
        pictures.back_of(deck)
    for face, look in zip(game.rules.faces, looks_of(game.rules), strict=True):
        if not face.is_removed:
            pictures.of_card(face, look)
    found = pictures.problems[: limits.MISTAKES_REPORTED]
    try:
        own_css(game)
    except RulesError as error:
        found += error.diagnostics
    return [evolve(problem, severity="warning") for problem in found]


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
