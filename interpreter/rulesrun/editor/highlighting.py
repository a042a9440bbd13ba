"""Says what each piece of a text is, for colouring it. Any text will do, however broken.

Most keywords can also be names, so the grammar itself is asked which a word is. Only a line that
does not parse is judged by the look of its words.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from lark import Token

from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Source
from rulesrun.syntax.grammar import Stuck, keywords, parse_words
from rulesrun.syntax.lines import CONTINUING
from rulesrun.syntax.tree import constructs
from rulesrun.syntax.words import RESERVED, SKIPPED, Word, split_words

Role = Literal[
    "comment", "keyword", "name", "declared", "text", "number", "sign", "bar", "heading", "cell"
]

TEST_CONTEXTS = nodes.Test.contexts
BEFORE_A_NAME = frozenset({"my", "its", "'s"})
_NAMING_RULES = {
    kind.rule for kind in constructs(nodes.Thing) if kind not in (nodes.Test, nodes.Phrase)
}
_NAMING_RULES.add(nodes.Detail.rule)
_SAME_WIDTH_FORMS = str.maketrans("\u201c\u201d\u201e\u2018\u2019\ufeff", '"""\'\' ')
_ROW_PIECE = re.compile(r"(?P<bar>\|)|(?P<comment>#(?:\s[^|]*)?$)|(?:\\\||[^|\s])(?:\\\||[^|])*")
_NOWHERE = Source("", "")


class Piece(NamedTuple):
    """Lines and columns count characters from 0."""

    line: int
    start: int
    end: int
    role: Role


def pieces(text: str) -> list[Piece]:
    """In order, and without the spaces between them."""
    found: list[Piece] = []
    sentences: list[list[Word]] = []
    is_in_table = False
    for number, line in enumerate(text.translate(_SAME_WIDTH_FORMS).split("\n")):
        if line.lstrip().startswith("|"):
            found += _row(line, number, is_heading=not is_in_table)
            is_in_table = True
            continue
        words = split_words(line, _NOWHERE, number, 0)
        if words and words[-1].kind == "comment":
            found.append(_piece(words.pop(), "comment"))
        if not words:
            continue
        if sentences and not is_in_table and _continues(sentences[-1], words[0]):
            sentences[-1] += words
        else:
            sentences.append(words)
        is_in_table = False
    is_in_test = False
    for words in sentences:
        if words[0].column == 0:
            is_in_test = any(word.keyword == "test" for word in words[:2])
        found += _sentence(words, _contexts(words[0].column == 0, is_in_test))
    return sorted(found)


def _piece(word: Word, role: Role) -> Piece:
    return Piece(word.line, word.column, word.end_column, role)


def _continues(above: list[Word], first: Word) -> bool:
    is_open = first.keyword in CONTINUING or above[-1].keyword in (",", "=", "(")
    return is_open and first.column > above[0].column


def _contexts(is_top: bool, is_in_test: bool) -> tuple[str, ...]:
    """The likeliest first. A fragment may start in the middle of anything."""
    tests = (*TEST_CONTEXTS, "_IN_GIVEN")
    if is_top:
        return ("_AT_TOP", "_IN_BLOCK", *tests, "_IN_TEXT")
    blocks = (*nodes.CardRules.contexts, *nodes.Strategy.contexts)
    return tests if is_in_test else (*blocks, "_AT_TOP", *tests)


def _row(line: str, number: int, is_heading: bool) -> Iterator[Piece]:
    for found in _ROW_PIECE.finditer(line):
        content = found[0].rstrip()
        role: Role = "cell"
        if found["comment"]:
            role = "comment"
        elif found["bar"] or re.fullmatch(r":?--+:?", content):
            role = "bar"
        elif is_heading:
            role = "heading"
        elif re.fullmatch(r"[+-]?[0-9]+", content):
            role = "number"
        yield Piece(number, found.start(), found.start() + len(content), role)


def _sentence(all_words: list[Word], contexts: tuple[str, ...]) -> Iterator[Piece]:
    words = [word for word in all_words if word.keyword != SKIPPED]
    yield from (_piece(word, "name") for word in all_words if word.keyword == SKIPPED)
    names = _names(words, contexts)
    for index, word in enumerate(words):
        if word.kind == "word":
            yield _piece(word, names.get(index, "keyword"))
        elif word.kind == "quoted":
            yield _piece(word, "text")
        elif word.kind == "number":
            yield _piece(word, "number")
        else:
            yield _piece(word, "name" if word.text == "'s" else "sign")


def _names(words: list[Word], contexts: tuple[str, ...]) -> dict[int, Role]:
    """The words that are not keywords here, by index."""
    if words and words[-1].keyword in (":", "."):
        words = words[:-1]
    for context in contexts:
        with contextlib.suppress(Stuck):
            tree = parse_words(words, context)[0]
            names: dict[int, Role] = {}
            for node in tree.iter_subtrees():
                if node.data == nodes.PhraseWord.rule:
                    names |= dict.fromkeys(_indices(node), "declared")
                elif node.data == "name":
                    names |= dict.fromkeys(_indices(node), "name")
                elif node.data in _NAMING_RULES:
                    written = (child for child in node.children if hasattr(child, "data"))
                    first = next(child for child in written if child.data in ("name", "names"))
                    names |= dict.fromkeys(_indices(first), "declared")
            return names
    return {index: "name" for index in range(len(words)) if _looks_like_a_name(words, index)}


def _indices(node: Any) -> list[int]:
    return [token.start_pos for token in node.scan_values(lambda leaf: isinstance(leaf, Token))]


def _looks_like_a_name(words: list[Word], index: int) -> bool:
    word = words[index]
    if word.keyword in RESERVED:
        return False
    is_owned = index > 0 and words[index - 1].keyword in BEFORE_A_NAME
    return is_owned or word.keyword not in keywords() or not word.text.islower()
