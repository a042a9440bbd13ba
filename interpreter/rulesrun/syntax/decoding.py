"""Files as people save them: bytes to text, and text to the one spelling the parser reads."""

from __future__ import annotations

import codecs
import re
import unicodedata

from rulesrun.syntax.diagnostics import RulesError, Source, Span, mistake

_SAVE_AS_TEXT = "Save it as plain text with the encoding UTF-8."
_SAVE_AS_CSV = 'Save the sheet as "CSV UTF-8", and use that file as the card table.'

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
    (codecs.BOM_UTF8, "UTF-8"),
)
# How the file starts, something that it holds, what it is, and the way forward.
_NOT_TEXT = (
    (b"PK\x03\x04", b"xl/workbook", "an Excel workbook", _SAVE_AS_CSV),
    (b"PK\x03\x04", b"opendocument.spreadsheet", "an OpenDocument spreadsheet", _SAVE_AS_CSV),
    (b"PK\x03\x04", b"word/document", "a Word document", _SAVE_AS_TEXT),
    (b"PK\x03\x04", b"opendocument.text", "an OpenDocument text document", _SAVE_AS_TEXT),
    (b"PK\x03\x04", b"", "a zip archive or an office document", "Unpack it, or export plain text."),
    (b"\xd0\xcf\x11\xe0", "Workbook".encode("utf-16-le"), "an Excel workbook", _SAVE_AS_CSV),
    (b"\xd0\xcf\x11\xe0", b"", "a Word or other Office document", _SAVE_AS_TEXT),
    (b"{\\rtf", b"", "rich text (RTF)", f"{_SAVE_AS_TEXT} In TextEdit: Format > Make Plain Text."),
    (b"%PDF-", b"", "a PDF", f"Copy its text into a new file. {_SAVE_AS_TEXT}"),
    (b"\x89PNG", b"", "a picture", "Check the file's name."),
    (b"\xff\xd8\xff", b"", "a picture", "Check the file's name."),
    (b"\x1f\x8b", b"", "a compressed archive", "Unpack it first."),
)
# In Windows-1252, a word ending in an accented capital or sharp s before a closing quote, and a
# French e-acute before a guillemet, happen to be valid UTF-8.
_UTF8_BY_ACCIDENT = re.compile(
    rb"(?<=[A-Za-z])(?:[\xc6-\xdf][\x85\x92-\x94\xa0\xbb]|[\xe0\xe8\xe9]\xa0\xbb)"
)
# What other old encodings look like when read as Windows-1252: whole words of accented letters
# (Cyrillic, Greek, Japanese), or rare signs in a word (Mac Roman, DOS, Central European).
_NOT_WESTERN = re.compile(
    "\ufffd|[\xc0-\xff]{4}|(?:[\u0192\u201a].){3}"
    "|[a-z][\u201a\u0192\u02c6\u0160\u0152\u017d\u0178]"
    "|[A-Za-z][\u201e\u2020\u2021\u2030\u2039\xa4\xb3\xb9][a-z]"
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


def decode(data: bytes, path: str) -> str:
    """The text of a file, without its byte order mark. `path` is only for messages."""
    for start, content, kind, hint in _NOT_TEXT:
        if data.startswith(start) and content in data:
            raise _mistake_after("", path, f"This file is {kind}, not plain text.", hint)
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return _decode_marked(data[len(mark) :], encoding, path)
    if b"\0" in data:
        return _decode_unmarked_utf16(data, path)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        if re.search("[^\x00-\x7f]", _UTF8_BY_ACCIDENT.sub(b"?", data).decode("utf-8", "ignore")):
            raise _mixed_encodings(data, error.start, path) from None
    return _decode_windows_1252(data, path)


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


def _decode_marked(data: bytes, encoding: str, path: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "UTF-8":
            raise _mixed_encodings(data, error.start, path) from None
        raise _mistake_after(
            data[: error.start].decode(encoding),
            path,
            f"This file is saved as {encoding[:6]}, but is damaged or cut short here.",
            f"Open it in a text editor and check this line. {_SAVE_AS_TEXT}",
        ) from None


def _decode_unmarked_utf16(data: bytes, path: str) -> str:
    # Every ASCII character has a zero byte, on the side that tells the byte order.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    encoding = "UTF-16-BE" if even > odd else "UTF-16-LE"
    text = data.decode(encoding, "replace")
    if "\0" not in text and len(re.findall("[\t\n\r -~]", text)) * 10 > len(text):
        return _decode_marked(data, encoding, path)
    raise _mistake_after(
        data[: data.index(0)].decode("utf-8", "replace"),
        path,
        "This file holds binary data (a zero byte), so it is not plain text.",
        f"Check that it is the right file. {_SAVE_AS_TEXT}",
    )


def _decode_windows_1252(data: bytes, path: str) -> str:
    text = data.decode("cp1252", "replace")
    if odd := _NOT_WESTERN.search(text):
        raise _mistake_after(
            text[: odd.start()],
            path,
            "This file's encoding is neither UTF-8 nor Western European (Windows-1252), "
            "so its letters can't be read.",
            f'Open it in the program that made it. {_SAVE_AS_TEXT} For a sheet, pick "CSV UTF-8".',
            text[odd.start() :],
        )
    return text


def _mixed_encodings(data: bytes, offset: int, path: str) -> RulesError:
    return _mistake_after(
        data[:offset].decode("utf-8"),
        path,
        "This file mixes encodings: part of it is UTF-8, but this character is not.",
        f"Type the character again in a text editor. {_SAVE_AS_TEXT}",
        data[offset:].decode("utf-8", "replace"),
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
