"""Files as people save them: bytes to text, and text to the one spelling the parser reads."""

from __future__ import annotations

import math
import re
import unicodedata
from typing import TYPE_CHECKING

from attrs import frozen

from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span, mistake

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_SAVE_AS_TEXT = "Save it as plain text with the encoding UTF-8."
_SAVE_AS_UTF8 = 'Save it with the encoding UTF-8. In a spreadsheet, pick "CSV UTF-8".'
_NAME_IT = "If it is a card list, end its name in {}, both on disk and in the rules."
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# What a file is taken for when nothing in it says how it was saved.
_GUESSES = {"cp1252": "Western European (Windows-1252)"}
_GUESSES |= dict.fromkeys(("utf_16_le", "utf_16_be"), "UTF-16")

# How the file starts, something that it holds, what it is, and the way forward.
_NOT_TEXT = (
    (b"PK\x03\x04", b"xl/workbook", "an Excel workbook", _NAME_IT.format(".xlsx")),
    (
        b"PK\x03\x04",
        b"opendocument.spreadsheet",
        "an OpenDocument spreadsheet",
        _NAME_IT.format(".ods"),
    ),
    (b"PK\x03\x04", b"word/document", "a Word document", _SAVE_AS_TEXT),
    (b"PK\x03\x04", b"opendocument.text", "an OpenDocument text document", _SAVE_AS_TEXT),
    (b"PK\x03\x04", b"", "a zip archive or an office document", "Unpack it, or export plain text."),
    (
        b"\xd0\xcf\x11\xe0",
        "Workbook".encode("utf-16-le"),
        "an Excel workbook",
        _NAME_IT.format(".xls"),
    ),
    (b"\xd0\xcf\x11\xe0", b"", "a Word or other Office document", _SAVE_AS_TEXT),
    (b"{\\rtf", b"", "rich text (RTF)", f"{_SAVE_AS_TEXT} In TextEdit: Format > Make Plain Text."),
    (b"%PDF-", b"", "a PDF", f"Copy its text into a new file. {_SAVE_AS_TEXT}"),
    (b"\x89PNG", b"", "a picture", "Check the file's name."),
    (b"\xff\xd8\xff", b"", "a picture", "Check the file's name."),
    (b"\x1f\x8b", b"", "a compressed archive", "Unpack it first."),
)

_LINE_BREAKS = "\r\v\f\x85\u2028\u2029"
_SPACES = "\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_INVISIBLE = "\ufeff\u200b\u2060\u180e\xad\u200e\u200f\u061c"
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys(_LINE_BREAKS, "\n")
    | dict.fromkeys(_SPACES, " ")
    | dict.fromkeys(_INVISIBLE, "")
    | dict.fromkeys("\u2018\u2019\u201a\u201b", "'")
    | dict.fromkeys("\u2212\u2010\u2011\u2012\ufe63\uff0d", "-")
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKS_ON_A_LETTER = 100

_EN_DASH = "\u2013"
_SIGN_OR_HYPHEN = re.compile(rf"{_EN_DASH}(?=\d)|(?<=\w){_EN_DASH}(?=\w)")
_LEFT, _RIGHT, _LOW = "\u201c", "\u201d", "\u201e\u201f"
_CURLY = re.compile(f"[{_LEFT}{_RIGHT}{_LOW}]")
_QUOTE = re.compile(f'["{_LEFT}{_RIGHT}{_LOW}]')


@frozen
class Decoded:
    text: str
    # The codec that writes the text back as it was saved.
    encoding: str

    @property
    def guess(self) -> str:
        """The encoding's everyday name, if it may be the wrong one."""
        return _GUESSES.get(self.encoding, "")


def decode(data: bytes, path: str) -> Decoded:
    """The text of a file, without its byte order mark. `path` is only for messages."""
    import charset_normalizer

    for start, content, kind, hint in _NOT_TEXT:
        if data.startswith(start) and content in data:
            raise _mistake_after("", path, f"This file is {kind}, not plain text.", hint)
    # Left to itself, the library would try every old encoding, and refuse tables as too messy.
    # Almost any bytes pass for UTF-16, so it is tried only where they hold its zeros.
    encodings = _ENCODINGS if b"\0" in data else ["utf_8", "cp1252"]
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
    )
    found = min(readings, key=_doubts, default=None)
    if found is None:
        message = "This file is damaged, or saved in an encoding that I can't read."
        raise _mistake_after("", path, message, _SAVE_AS_UTF8)
    is_marked_utf8 = found.bom and found.encoding == "utf_8"
    return Decoded(str(found), "utf_8_sig" if is_marked_utf8 else found.encoding)


def _doubts(reading: CharsetMatch) -> tuple[bool, ...]:
    """The library's own first choice is what looks most like prose, and to it a UTF-8 column of
    ticks looks better as Windows-1252. Its order decides only between equals."""
    text = str(reading)
    return "\n" not in text and "\r" not in text, "\0" in text, reading.encoding != "utf_8"


def note_on_guess(source: Source) -> Diagnostic:
    """Points at a word that a wrong guess would have spoilt."""
    word = re.search(r"[A-Za-z]{0,20}[^\x00-\x7f]\w{0,20}", source.text)
    before = source.text[: word.start() if word else 0]
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return Diagnostic(
        f"This file is not saved as UTF-8, so I read it as {source.guessed_encoding}."
        + (f" Check that `{word[0]}` is what you typed." if word else ""),
        Span.at(source, line, column, len(word[0]) if word else 1),
        _SAVE_AS_UTF8,
        severity="note",
    )


def normalise(text: str, path: str, *, quotes: bool = True) -> str:
    """Undo what word processors do to text. Doing it twice changes nothing more.

    `quotes=False` is for CSV, where a double quote has a meaning of its own.
    """
    text = text.replace("\r\n", "\n").translate(_PLAIN_FORMS)
    body = text.rstrip("\x1a\n \t")
    text = body + text[len(body) :].replace("\x1a", "")
    _refuse_controls(text, path)
    if text.isascii():
        return text
    # Composing takes quadratic time in a run of marks, and can lengthen the run.
    _refuse_piled_marks(text, path)
    text = unicodedata.normalize("NFC", text)
    _refuse_piled_marks(text, path)
    text = _SIGN_OR_HYPHEN.sub("-", text)
    if not quotes:
        return text
    return "\n".join(
        line if line.isascii() else _restore_minus(_straighten_quotes(line))
        for line in text.split("\n")
    )


def _mistake_after(before: str, path: str, message: str, hint: str, rest: str = "") -> RulesError:
    """A mistake at the character that follows `before`, in a source that is safe to show."""
    before, rest = (
        _CONTROL.sub("\ufffd", part.replace("\r\n", "\n").translate(_PLAIN_FORMS))
        for part in (before, rest)
    )
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return mistake(message, Span.at(Source(path, before + rest), line, column), hint)


def _refuse_controls(text: str, path: str) -> None:
    if found := _CONTROL.search(text):
        name = "escape" if found[0] == "\x1b" else unicodedata.name(found[0], "").lower()
        code = f"U+{ord(found[0]):04X}" + (f", {name}" if name else "")
        raise _mistake_after(
            text[: found.start()],
            path,
            f"There is an invisible control character here ({code}).",
            "Delete it, or type the line again.",
            text[found.start() :],
        )


def _refuse_piled_marks(text: str, path: str) -> None:
    marks = {ord(ch): "\0" for ch in set(text) if unicodedata.category(ch).startswith("M")}
    start = text.translate(marks).find("\0" * (_MARKS_ON_A_LETTER + 1)) if marks else -1
    if start >= 0:
        message = f"This letter has more than {_MARKS_ON_A_LETTER} accents on it."
        raise _mistake_after(text[:start], path, message, "Type the word again.")


def _straighten_quotes(line: str) -> str:
    """Make the quotes around each text straight, and those inside it curly."""
    pieces = []
    position = 0
    last_straight = line.rfind('"')
    while opening := _QUOTE.search(line, position):
        start = opening.end()
        if opening[0] == '"' and start <= last_straight:
            end = line.index('"', start)
        else:
            end = _closing_quote(line, start)
        if end < 0:
            break
        inside = re.sub(r'(?<![^\s(\[])"', _LEFT, line[start:end]).replace('"', _RIGHT)
        pieces.append(f'{line[position : opening.start()]}"{inside}"')
        position = end + 1
    return "".join(pieces) + _CURLY.sub('"', line[position:])


def _closing_quote(line: str, start: int) -> int:
    depth = 0
    for quote in _QUOTE.finditer(line, start):
        at = quote.start()
        # German closes with the quote that opens in English, so its place decides.
        starts_word = (at == start or line[at - 1] in " \t([") and line[at + 1 : at + 2].isalnum()
        if quote[0] in _LOW or (quote[0] != _RIGHT and starts_word):
            depth += 1
        elif depth == 0:
            return at
        else:
            depth -= 1
    return -1


def _restore_minus(line: str) -> str:
    """A spaced en dash is a minus, except in texts, table rows and comments, which hold prose."""
    if _EN_DASH not in line or line.lstrip().startswith("|"):
        return line
    parts = line.split('"')
    for index in range(0, len(parts), 2):
        code, comment_sign, comment = parts[index].partition("#")
        parts[index] = code.replace(_EN_DASH, "-") + comment_sign + comment
        if comment_sign:
            break
    return '"'.join(parts)
