"""Retells a piece of the rules to a player: `my hand` becomes `your hand`."""

from __future__ import annotations

import re

from rulesrun.ir.declaring import Statement, walk
from rulesrun.ir.effects import Say
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Routine
from rulesrun.ir.types import ME
from rulesrun.ir.values import CounterOf, ZoneOf, is_variable
from rulesrun.syntax.diagnostics import Span
from rulesrun.syntax.words import fold, split_words
from rulesrun.wording.words import sentence

_LONGEST_EFFECT = 160
TO_A_PLAYER = {"my": "your", "me": "you", "i": "you", "am": "are", "*": "times", "/": "divided by"}
TO_A_PLAYER |= {"+": "plus", "-": "minus"}


def retold(span: Span, rules: Rules) -> str:
    """Options give way to their values."""
    lines = span.source.lines[span.line - 1 : span.end_line]
    # A value's span leaves out the `the` before it.
    start = span.column - 4 * lines[0][: span.column - 1].lower().endswith(" the ")
    words = [
        word
        for number, line in enumerate(lines, span.line)
        for word in split_words(line, span.source, number)
        if (span.line, start) <= (number, word.column) < (span.end_line, span.end_column)
    ]
    numbers = {key: o.shown for key, o in rules.options.items() if type(o.shown) is int}
    told: list[str] = []
    for word in (word for word in words if word.kind != "comment"):
        key = fold(word.text)
        if word.kind == "word" and key in numbers:
            told = [*(told[:-1] if told[-1:] == ["the"] else told), str(numbers[key])]
        else:
            told.append(
                word.text if word.kind == "quoted" else TO_A_PLAYER.get(key, spaced(word.text))
            )
    text = re.sub(r"(?<=\() | (?=[,:)]|'s\b)", "", " ".join(told))
    text = re.sub(r"\b(?:(highest |lowest )|the )?count of (?:the )?", _counted, text)
    return re.sub(r"(?<!the )(?<!est )\btotal (?=\S.* of )", "the total ", text)


def _counted(found: re.Match[str]) -> str:
    return f"{found[1] or 'the '}number of "


def effect_of(routine: Routine, rules: Rules) -> str:
    """A short action with no branches speaks for itself. Its private bookkeeping is left out."""
    told = [
        f"the {spaced(choice.variable.name)} {'go' if choice.least else 'goes'} to "
        f"{'your' if choice.into.zone.is_personal else 'the'} {spaced(choice.into.zone.name)}"
        for choice in routine.choices
        if isinstance(choice.into, ZoneOf)
        and (not choice.into.zone.is_personal or is_variable(choice.into.owner, ME))
    ]
    lines = {rules.said_at.get(line, line.span): line for line in routine.body}
    lines.pop(routine.span, None)
    for span, line in lines.items():
        if line in rules.said_at:
            told.append(retold(span, rules))
            continue
        parts = list(walk(line))
        if any(isinstance(part, Statement) and part.span.line != span.line for part in parts):
            return ""
        if not any(isinstance(part, CounterOf) and not part.counter.is_shown for part in parts):
            told += [] if isinstance(line, Say) else [retold(span, rules)]
    words = sentence(", then ".join(told) + ".")
    return words if told and len(words) <= _LONGEST_EFFECT else ""


def spaced(name: str) -> str:
    """Hyphens that only stand in for spaces, as in `high-card` but not `X-Ray`."""
    return name.replace("-", " ") if name.islower() else name
