# ruff: noqa: RUF001
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun.syntax.decoding import decode, normalise
from rulesrun.syntax.diagnostics import RulesError

TEXT = 'game "Pão de Açúcar"\nplayers 2\n'


def refusal(function, content):
    with pytest.raises(RulesError) as caught:
        function(content, "my.rules")
    (diagnostic,) = caught.value.diagnostics
    assert diagnostic.hint
    assert diagnostic.span.source.path == "my.rules"
    return diagnostic


def archive(member):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr(member, "<xml/>")
    return buffer.getvalue()


@pytest.mark.parametrize("text", [TEXT, 'game "一つの花札、月見で一杯"\n', 'game "Дурак 🂡"'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_encodings(text, encoding):
    marked = decode(("\ufeff" + text).encode(encoding), "f")
    assert (marked.text, marked.guess) == (text, "")
    if "32" not in encoding:
        assert decode(text.encode(encoding), "f").text == text


@pytest.mark.parametrize("sign", ["3 €", "✓", "✗", "→", "é", "ñ", "½", "°", "♠", "金"])
@pytest.mark.parametrize("row", ["A{0},{1}\n", "{1}{0},{1},{1}\r\n"])
@pytest.mark.parametrize("rows", [1, 2, 5, 100])
def test_tables_that_look_nothing_like_prose(sign, row, rows):
    text = "name,price\n" + "".join(row.format(number, sign) for number in range(rows))
    for encoding in ("utf-8", "utf-16-le", "cp1252"):
        data = text.encode(encoding, "replace")
        assert decode(data, "f").text == data.decode(encoding)


@pytest.mark.parametrize(
    "text", [TEXT, "“CAFÉ” costs 3€", "„Fuß“ für 2", "name\nÀ", "«\xa0été\xa0»"]
)
def test_windows_1252(text):
    decoded = decode(text.encode("cp1252"), "f")
    assert decoded.text == text and "Windows-1252" in decoded.guess


@pytest.mark.parametrize(
    ("data", "cause", "line"),
    [
        (b"a\n\x81", "encoding", 1),
        ("name\nCrème\nPear\n".encode("mac_roman"), "encoding", 1),
        ("a\nbc".encode("utf-16")[:-1], "control character", 1),
        (archive("word/document.xml"), "Word", 1),
        (archive("xl/workbook.xml"), "Excel", 1),
        (archive("a.rules"), "zip", 1),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "Word", 1),
        (b"{\\rtf1\\ansi game}", "RTF", 1),
        (b"%PDF-1.7\n", "PDF", 1),
    ],
)
def test_unreadable_files_name_the_cause_and_line(data, cause, line):
    diagnostic = refusal(lambda data, path: normalise(decode(data, path).text, path), data)
    assert cause in diagnostic.message
    assert diagnostic.span.line == line


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("a\r\nb\rc\u2028d\u2029e\x85f", "a\nb\nc\nd\ne\nf"),
        ("Pa\u0303o e\u200b\u0301", "Pão é"),
        ("\ta\xa0b\u202fc\u3000d\u2009e", "\ta b c d e"),
        ("\ufeffa\u200bb\xadc\u200ed\u200f", "abcd"),
        ("a\u200db\u200cc", "a\u200db\u200cc"),
        ("a\r\n\x1a", "a\n"),
        ("P1’s ‘x’", "P1's 'x'"),
        ("“A B”, „C“, ”D”, “”", '"A B", "C", "D", ""'),
        ('“A" and "B”', '"A" and "B"'),
        ('"say “hi” now" “B”', '"say “hi” now" "B"'),
        ('"a 12” disc"', '"a 12” disc"'),
        ("“say “hi””", '"say “hi”"'),
        ('“say "hi" now”', '"say “hi” now"'),
        ('# 12"\n“A”', '# 12"\n"A"'),
        ("−3 T‑Shirt –2 2–4 Jack–Queen", "-3 T-Shirt -2 2-4 Jack-Queen"),
        ('a – b "c – d" # e – f', 'a - b "c – d" # e – f'),
        ("| wait – then draw | –1 |", "| wait – then draw | -1 |"),
    ],
)
def test_normalise(typed, plain):
    assert normalise(typed, "f") == plain
    assert normalise(plain, "f") == plain


def test_double_quotes_can_be_left_alone():
    assert normalise("“A”,it’s – so,–1\r\n", "f", quotes=False) == "“A”,it's – so,-1\n"


@pytest.mark.parametrize("control", "\0\x07\x1a\x1b\x7f\x9b\u202e\u2066\ud800", ids=ascii)
def test_control_characters_are_refused_and_never_shown(control):
    diagnostic = refusal(normalise, f"a\r\nbc{control}d")
    assert (diagnostic.span.line, diagnostic.span.column) == (2, 3)
    assert f"U+{ord(control):04X}" in diagnostic.message
    assert control not in str(diagnostic) + diagnostic.to_dict()["source"]


def test_endless_accents_are_refused():
    assert "accents" in refusal(normalise, "a" + "\u0301\u0323" * 1000).message


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text('"“”„’–− a1(|#\r\n\u0301\u200b\xa0'), st.booleans())
def test_normalise_is_idempotent(text, quotes):
    once = normalise(text, "f", quotes=quotes)
    assert normalise(once, "f", quotes=quotes) == once
