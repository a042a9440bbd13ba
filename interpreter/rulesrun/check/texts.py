"""Reads a text with values between braces."""

from __future__ import annotations

import re
from collections.abc import Callable

from rulesrun.check.coercion import misfit, snapshot
from rulesrun.ir.declaring import Expr
from rulesrun.ir.types import Type
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.parser import parse_fragment
from rulesrun.syntax.tree import Text, Value


def read_text(text: Text, check: Callable[[Value], Expr], who: str) -> tuple[list[str], list[Expr]]:
    """Its pieces, and the values that go between them."""
    pieces = re.split(r"\{([^{}]*)\}", text.value)
    values, searched, span = [], 0, text.span
    for fragment in pieces[1::2]:
        searched = span.text.find("{", searched) + 1
        at = Span.at(span.source, span.line, span.column + searched, len(fragment))
        node = parse_fragment(fragment, at, "_IN_TEXT")
        values.append(showable(check(node), node, who))
    if any(brace in piece for piece in pieces[::2] for brace in "{}"):
        hint = "A value to show goes between braces: {my score}."
        raise mistake("The braces in this text don't pair up.", span, hint)
    return pieces[::2], values


def showable(value: Expr, node: Value, who: str) -> Expr:
    if value.type in (Type.EVENT, Type.NOTHING):
        raise misfit(value, "something it can show, like `its player`", node, who)
    return snapshot(value)
