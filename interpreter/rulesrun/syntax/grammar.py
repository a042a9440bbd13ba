"""Runs the Lark grammar over one line.

A word that could be a keyword or a name is tried as a keyword first. If the line then fails, the
latest such word is tried as a name instead, and so on back. So `deal` can start a command, and
`Deal` can still be the name of a phase.
"""

from __future__ import annotations

import functools
import io
from importlib import resources
from typing import Any

import lark
from attrs import define
from lark import Token, Tree
from lark.exceptions import UnexpectedToken

from rulesrun.syntax import limits
from rulesrun.syntax.words import RESERVED, Word

# A shared page has this beside the grammar, since building the parser there takes seconds.
BUILT_PARSER = "rules.parser"
_ATTEMPTS = 40
_SHAPES_KEPT = limits.LINES
# For each word of a line, its kind and the keyword that it could be.
_Shape = tuple[tuple[str, str], ...]
_TERMINAL_OF_KIND = {"word": "WORD", "quoted": "QUOTED", "number": "DIGITS", "sign": "SIGN"}
_TERMINAL_OF_KIND["said"] = "SAID"


@define
class Stuck(Exception):
    """The line fits the grammar up to `index`, which may be one past its last word."""

    context: str
    terminals: list[str]
    index: int


def grammar_text() -> str:
    return resources.files("rulesrun.grammar").joinpath("rules.lark").read_text("utf-8")


@functools.cache
def _lark() -> lark.Lark:
    if (built := resources.files("rulesrun.grammar").joinpath(BUILT_PARSER)).is_file():
        return lark.Lark.load(io.BytesIO(built.read_bytes()))
    import platformdirs

    options: dict[str, Any] = {"parser": "lalr", "lexer": "basic", "propagate_positions": True}
    try:
        # Lark's own choice is the shared temp folder, where anyone could plant a pickle.
        folder = platformdirs.user_cache_path("rulesrun", ensure_exists=True)
        return lark.Lark(grammar_text(), cache=str(folder / "grammar.cache"), **options)
    except OSError:
        return lark.Lark(grammar_text(), **options)


def built_parser() -> bytes:
    file = io.BytesIO()
    _lark().save(file, exclude_options=["cache"])
    return file.getvalue()


@functools.cache
def terminal_of_keyword() -> dict[str, str]:
    return {terminal.pattern.value: terminal.name for terminal in _lark().terminals}


def keywords() -> frozenset[str]:
    return frozenset(word for word in terminal_of_keyword() if word.isalpha())


def parse_words(words: list[Word], context: str) -> tuple[Tree[Token], dict[int, Stuck]]:
    """The tree, and for each keyword that was read as a name, why it failed as a keyword.

    Each token's `start_pos` is the index of its word. The tree holds no text but keywords, and is
    shared by all lines of the same shape.
    """
    known = terminal_of_keyword()
    shape = [(word.kind, keyword if (keyword := word.keyword) in known else "") for word in words]
    return _parse_shape(tuple(shape), context)


@functools.lru_cache(maxsize=_SHAPES_KEPT)
def _parse_shape(words: _Shape, context: str) -> tuple[Tree[Token], dict[int, Stuck]]:
    as_names: dict[int, Stuck] = {}
    furthest: Stuck | None = None
    for _ in range(_ATTEMPTS):
        doubtful: list[int] = []
        try:
            return _attempt(words, context, as_names, doubtful), as_names
        except Stuck as stuck:
            if furthest is None or stuck.index > furthest.index:
                furthest = stuck
            if not doubtful:
                break
            as_names = {index: why for index, why in as_names.items() if index < doubtful[-1]}
            as_names[doubtful[-1]] = furthest
    assert furthest
    raise furthest


def accepted(stuck: Stuck) -> set[str]:
    """What could have come next: keywords and signs as written, or WORD, QUOTED, DIGITS, $END."""
    parser: Any = _lark().parse_interactive("")
    for terminal in [stuck.context, *stuck.terminals]:
        parser.feed_token(Token(terminal, ""))
    written = {terminal: word for word, terminal in terminal_of_keyword().items()}
    return {written.get(terminal, terminal) for terminal in parser.accepts()} - {"JOINING", "SAID"}


def _attempt(
    words: _Shape, context: str, as_names: dict[int, Stuck], doubtful: list[int]
) -> Tree[Token]:
    parser: Any = _lark().parse_interactive("")
    keyword_terminals = terminal_of_keyword()
    parser.feed_token(Token(context, ""))
    fed: list[str] = []
    try:
        for index, (kind, keyword) in enumerate(words):
            terminal = _TERMINAL_OF_KIND[kind]
            if keyword and index not in as_names:
                choices = parser.choices()
                is_fixed = kind == "sign" or keyword in RESERVED
                if keyword in RESERVED and "JOINING" in choices:
                    terminal = "JOINING"
                elif is_fixed or keyword_terminals[keyword] in choices:
                    terminal = keyword_terminals[keyword]
                    if not is_fixed and "WORD" in choices:
                        doubtful.append(index)
            # Lark passes places up the tree only from tokens that have a line and a column.
            parser.feed_token(Token(terminal, keyword, index, 1, 1, 1, 1, index + 1))
            fed.append(terminal)
        tree: Tree[Token] = parser.feed_token(Token("$END", ""))
    except UnexpectedToken:
        raise Stuck(context, fed, len(fed)) from None
    return tree
