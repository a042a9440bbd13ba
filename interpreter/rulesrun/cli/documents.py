"""Writes a web page or a PDF, in place of no file but one that is still as we made it."""

from __future__ import annotations

import hashlib
from pathlib import Path

from rulesrun.cli import common
from rulesrun.cli.card_flags import explaining_failure
from rulesrun.writing import write_file

PAGE_ENDINGS = (".html", ".htm")
_PDF_END = b"startxref"


def check_destination(out: Path, command: str, may_be_pdf: bool = False) -> None:
    is_pdf = may_be_pdf and out.suffix.lower() == ".pdf"
    if not is_pdf and out.suffix.lower() not in PAGE_ENDINGS:
        message = f"`{out}` is not a name for a web page{' or a PDF' * may_be_pdf}."
        raise common.bad_call(message, "End it in .html" + " or .pdf" * may_be_pdf)
    with explaining_failure(out):
        content = out.read_bytes() if out.is_file() else b""
    if is_pdf:
        body, _, rest = content.rpartition(b"%rulesrun ")
        ours = _signed_pdf(body + rest.partition(b"\n")[2], command)
    else:
        ours = _signed_page(content.rpartition(b"<!-- ")[0], command)
    if content not in (b"", ours):
        message = f"`{out}` exists, and is not as this command made it."
        raise common.bad_call(message, "Name another file with --out, or delete that one.")


def write_document(out: Path, command: str, document: str | bytes) -> int:
    """Text is a web page, and bytes are a PDF. Returns the file's size."""
    if isinstance(document, str):
        content = _signed_page(document.encode(), command)
    else:
        content = _signed_pdf(document, command)
    with explaining_failure(out):
        write_file(out, content)
    return len(content)


def _signed_page(page: bytes, command: str) -> bytes:
    return page + b"<!-- " + _signature(page, command) + b" -->\n"


def _signed_pdf(pdf: bytes, command: str) -> bytes:
    """A comment. After the trailer, it moves nothing that the PDF finds by position."""
    body, end, tail = pdf.rpartition(_PDF_END)
    return body + b"%" + _signature(body, command) + b"\n" + end + tail


def _signature(content: bytes, command: str) -> bytes:
    return f"rulesrun {command} {hashlib.sha256(content).hexdigest()}".encode()
