"""A link as a QR code, for a phone's camera."""

from __future__ import annotations

import io

import segno

# The blocks stand for the code's white squares, whatever the terminal's own colours are.
_WHITE_ON_BLACK, _RESET = "\x1b[97;40m", "\x1b[0m"


def qr_code(link: str, is_coloured: bool) -> str:
    drawing = io.StringIO()
    segno.make_qr(link, error="L").terminal(drawing, border=2, compact=True)
    start, end = (_WHITE_ON_BLACK, _RESET) if is_coloured else ("", "")
    return "\n".join(f"  {start}{line}{end}" for line in drawing.getvalue().splitlines())
