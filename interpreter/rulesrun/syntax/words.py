"""Splits a line into words, and says which words are special."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Source, Span, mistake

# These hold a sentence together, so they are names only inside quotes.
RESERVED = frozenset(
    {"and", "or", "not", "if", "otherwise", "where", "is", "has", "of", "in", "to", "into"}
    | {"from", "with", "me", "my", "it", "its", "each", "except", "preferring", "together"}
)
# Other forms of a keyword, so that a line can be good English.
FORMS = {"i": "me", "am": "is", "are": "is", "have": "has", "an": "a", "totaling": "totalling"}
SKIPPED = "the"
_PLURALS = {"": ("",), "s": ("",), "es": ("",), "ies": ("y",), "ves": ("f", "fe"), "men": ("man",)}

_LETTER = r"[^\s!-/:-@\[-^`{-~]"
WORD_PATTERN = rf"(?![0-9]){_LETTER}+(?:-{_LETTER}+)*"
_PIECE = re.compile(
    rf"""\s+|(?P<comment>\#.*)
    |(?P<quoted>"(?:[^"\\]|\\.)*")
    |(?P<possessive>(?<=\S)'[sS](?!{_LETTER})|(?<=[sS])'(?!{_LETTER}))
    |(?P<number>[0-9]+(?:\.[0-9]+|{_LETTER}*))
    |(?P<word>(?i:do(?:es)?n't)(?!{_LETTER})|{WORD_PATTERN})
    |(?P<sign>[<>=!]=|\S)""",
    re.VERBOSE,
)
# By sound: an hour and an uncle, but a unit and a euro.
_TAKES_AN = re.compile(
    r"(?!eu|ewe|one\b|once|uni(?![dmn])|u[bfkrstv][aeiou])[aeiou]|hour|heir|hono|honest"
)


class Word(NamedTuple):
    kind: str  # word, quoted, number, sign or comment
    text: str
    line: int
    column: int
    end_column: int

    def span(self, source: Source) -> Span:
        return Span(source, self.line, self.column, self.line, self.end_column)

    @property
    def keyword(self) -> str:
        """The keyword or sign that this would be."""
        if self.kind not in ("word", "sign"):
            return ""
        lowered = self.text.lower()
        return FORMS.get(lowered, lowered)


def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFC", " ".join(name.casefold().split()))


def singulars(key: str) -> list[str]:
    """The word itself, then each word that it could be the plural of."""
    fitting = (end for end in _PLURALS if key.endswith(end))
    return [key.removesuffix(end) + stem for end in fitting for stem in _PLURALS[end]]


def split_words(text: str, source: Source, line: int, column: int = 1) -> list[Word]:
    """The words of `text`, which stands at that line and column. Comments are words too."""
    words: list[Word] = []
    for piece in _PIECE.finditer(text):
        kind, written = piece.lastgroup, piece.group()
        if kind is None:
            continue
        if kind == "possessive":
            kind, written = "sign", "'s"
        elif kind == "quoted":
            written = re.sub(r"\\([\"\\])", r"\1", written[1:-1])
        words.append(Word(kind, written, line, column + piece.start(), column + piece.end()))
        if len(words) > limits.WORDS_IN_A_LINE:
            break
    return words


def as_written(name: str) -> str:
    """A name as a rule has to spell it."""
    return name if re.fullmatch(WORD_PATTERN, name) else f'"{name}"'


def article(noun: str) -> str:
    return "an" if _TAKES_AN.match(unicodedata.normalize("NFD", noun.lower())) else "a"


def check_words(words: list[Word], source: Source) -> None:
    if len(words) > limits.WORDS_IN_A_LINE:
        raise mistake(
            f"This line has more than {limits.WORDS_IN_A_LINE} words.",
            words[0].span(source),
            "Give parts of it names with `define`.",
        )
    for word in words:
        if word.kind == "number":
            read_number(word.text, word.span(source))
        elif word.kind == "sign" and word.text == '"':
            raise mistake(
                "This quote is never closed.", word.span(source), 'Add a " on the same line.'
            )


def read_number(text: str, span: Span) -> int:
    digits = text.lstrip("+-").strip()
    if re.fullmatch(r"[0-9]*[.,][0-9]+", digits):
        raise mistake(
            f"`{text}` is not a whole number.",
            span,
            "Write whole numbers without separators. For halves, double every value.",
        )
    if not re.fullmatch(r"[0-9]+", digits):
        raise mistake(
            f"`{text}` is not a number.",
            span,
            "Put a space after the number, or put quotes around a name that starts with a digit.",
        )
    if len(digits) > 20 or int(digits) > limits.NUMBER:
        raise mistake("This number is too large.", span, f"The largest is {limits.NUMBER:,}.")
    return -int(digits) if text.startswith("-") else int(digits)
