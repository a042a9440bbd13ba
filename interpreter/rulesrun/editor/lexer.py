"""The Pygments lexer, which colours rules in the manual and wherever else Pygments runs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from pygments import token
from pygments.lexer import Lexer

_TOKENS = {
    "comment": token.Comment.Single,
    "keyword": token.Keyword,
    "name": token.Name,
    "declared": token.Name.Function,
    "text": token.String,
    "number": token.Number,
    "sign": token.Operator,
    "bar": token.Punctuation,
    "heading": token.Name.Builtin,
    "cell": token.Text,
}


class RulesLexer(Lexer):
    name = "rulesrun"
    aliases = ["rules", "rules-part"]  # noqa: RUF012
    filenames = ["*.rules"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        # Pygments loads every plugin whenever it looks for a lexer, so the grammar waits till now.
        from rulesrun.editor.highlighting import pieces

        line_starts = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]
        done = 0
        for piece in pieces(text):
            start, end = line_starts[piece.line] + piece.start, line_starts[piece.line] + piece.end
            if start > done:
                yield done, token.Whitespace, text[done:start]
            yield start, _TOKENS[piece.role], text[start:end]
            done = end
        if done < len(text):
            yield done, token.Whitespace, text[done:]
