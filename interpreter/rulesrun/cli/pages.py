"""Writes a web page, in place of no file but one that the same command made, as it made it."""

from __future__ import annotations

import hashlib
from pathlib import Path

from rulesrun.cli import common
from rulesrun.cli.card_flags import explaining_failure
from rulesrun.writing import write_file

PAGE_ENDINGS = (".html", ".htm")


def check_destination(out: Path, command: str) -> None:
    if out.suffix.lower() not in PAGE_ENDINGS:
        raise common.bad_call(f"`{out}` is not a name for a web page.", "End it in .html")
    with explaining_failure(out):
        if out.is_file() and (content := out.read_bytes()):
            page = content.rpartition(b"<!-- ")[0]
            if content != _signed(page, command):
                message = f"`{out}` exists, and is not as this command made it."
                raise common.bad_call(message, "Name another file with --out, or delete that one.")


def write_page(out: Path, command: str, page: str) -> int:
    """Returns its size."""
    content = _signed(page.encode(), command)
    with explaining_failure(out):
        write_file(out, content)
    return len(content)


def _signed(page: bytes, command: str) -> bytes:
    return page + f"<!-- rulesrun {command} {hashlib.sha256(page).hexdigest()} -->\n".encode()
