"""Colour, errors and JSON on the standard streams."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from rulesrun.syntax.diagnostics import Diagnostic

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36"}


def enable_escape_codes(stream: TextIO) -> bool:
    """Whether the stream obeys them. The classic Windows console does so only once it is asked."""
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        # Not `just_fix_windows_console`: on a console that refuses, it swaps the standard streams
        # for objects that have no `isatty`.
        from colorama.winterm import enable_vt_processing

        return bool(enable_vt_processing(stream.fileno()))
    return True


def painted(text: str, style: str, stream: TextIO | None = None) -> str:
    """`style` is an escape code's numbers. The text is for standard output unless you say."""
    if os.environ.get("NO_COLOR") or not enable_escape_codes(stream or sys.stdout):
        return text
    return f"\x1b[{style}m{text}\x1b[0m"


def clear_screen() -> bool:
    """Clears what has scrolled away too. False if the output can't be cleared."""
    if enable_escape_codes(sys.stdout):
        print(end="\x1b[H\x1b[2J\x1b[3J", flush=True)
        return True
    sys.stdout.flush()
    return sys.platform == "win32" and sys.stdout.isatty() and os.system("cls") == 0


def report(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        word = f"{diagnostic.severity}:"
        coloured = painted(word, _COLOURS[diagnostic.severity], sys.stderr)
        print(str(diagnostic).replace(word, coloured, 1), end="\n\n", file=sys.stderr)


def print_json(data: Any) -> None:
    print(json.dumps(data, ensure_ascii=False))
