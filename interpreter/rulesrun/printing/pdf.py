"""Turns sheets into a PDF, and says what did not come out well."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import resources

from attrs import frozen

from rulesrun.printing.browser import opened_tab
from rulesrun.printing.pack import Pack
from rulesrun.printing.page import Sheet, render
from rulesrun.syntax.diagnostics import Diagnostic

_NAMED = 8
# By what proof.js calls it: the message, and the hint.
_FLAWS = {
    "cramped": (
        "The words are too small to read, or don't fit, on: {}.",
        "Shorten them, or choose a larger --size.",
    ),
    "damaged": ("The picture is damaged, and is left blank, on: {}.", "Save it again as a PNG."),
    "missing": (
        "No font on this computer has these, so they come out as boxes: {}.",
        "Install a font that has them, such as one of the free Noto fonts.",
    ),
}


@frozen
class Pdf:
    content: bytes
    warnings: list[Diagnostic]


def pdf_of(pack: Pack, sheets: Sequence[Sheet]) -> Pdf:
    """Raises UsageError if there is no browser to draw it."""
    proof = resources.files("rulesrun.printing").joinpath("proof.js").read_text(encoding="utf-8")
    page = render(pack, sheets)
    with opened_tab() as tab:
        tab.show(page)
        found = tab.run(proof)
        content = tab.pdf(sheets[0].grid.paper)
    warnings = [
        Diagnostic(message.format(_some(found[flaw])), None, hint, severity="warning")
        for flaw, (message, hint) in _FLAWS.items()
        if found[flaw]
    ]
    return Pdf(content, warnings)


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + f" and {more} more" * (more > 0)
