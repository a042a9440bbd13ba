"""Says, in a designer's words, why a line does not fit the grammar."""

from __future__ import annotations

from rulesrun.syntax.diagnostics import Diagnostic, Source, Span, did_you_mean
from rulesrun.syntax.grammar import Stuck, accepted
from rulesrun.syntax.words import RESERVED, Word

_HABITS = {
    ">": "Write `is more than`.",
    "<": "Write `is less than`.",
    ">=": "Write `is at least`.",
    "<=": "Write `is at most`.",
    "==": "Write `is`.",
    "!=": "Write `is not`.",
    "=": "To compare, write `is`. To change a counter, write `set NAME to VALUE`.",
    "'": 'Put double quotes around a name with spaces or apostrophes: "Like This".',
    "else": "Write `otherwise`.",
    "while": "Write `repeat until`, with the opposite condition.",
    "your": "Write `my`.",
    "their": "Write `my`.",
}
_KINDS = {"WORD": "a name", "NUMBER": "a number", "QUOTED": "text in quotes"}
# Accepted after almost any value, so listing them would bury what is really missing.
_JOINERS = {"'s", "+", "-", "*", "/", "mod", "except", "cannot", "can", "makes", "knows"}
_JOINERS |= {"is", "has", "and", "or", "where", "preferring", "with", "if", "of", "in"}


def explain(stuck: Stuck, words: list[Word], source: Source) -> Diagnostic:
    expected = accepted(stuck)
    wanted = _describe(expected)
    if stuck.index >= len(words):
        last = words[-1]
        span = Span.at(source, last.line, last.end_column)
        hint = f"After `{last.text}` comes {wanted}." if wanted else ""
        return Diagnostic("This line stops too soon.", span, hint)
    word = words[stuck.index]
    message = f"I didn't expect `{word.text}` here."
    return Diagnostic(message, word.span(source), _hint(stuck, words, expected, wanted))


def _hint(stuck: Stuck, words: list[Word], expected: set[str], wanted: str) -> str:
    word = words[stuck.index]
    before = words[stuck.index - 1] if stuck.index else None
    for suspect in (word, before):
        if suspect and suspect.keyword in _HABITS and (suspect is word or suspect.kind == "word"):
            return _HABITS[suspect.keyword]
    if word.kind == "word":
        if close := did_you_mean(word.text, [w for w in expected if w.islower()]):
            return close
        if before and stuck.index == 1 and stuck.terminals == ["WORD"]:
            openers = accepted(Stuck(stuck.context, [], 0))
            if close := did_you_mean(before.text, [w for w in openers if w.islower()]):
                return close
        if word.keyword in RESERVED and "WORD" in expected:
            return (
                f'`{word.text}` is part of the language. As a name it needs quotes: "{word.text}".'
            )
        if before and stuck.terminals[-1] == "WORD" and word.text[0].isupper():
            return f'A name with spaces goes in quotes: "{before.text} {word.text}".'
    if before is None and stuck.context == "_AT_TOP":
        return (
            "A line at the left margin declares something, such as `cards`, `zone`, `phase` or "
            "`action`. The steps of the game are indented under `play`."
        )
    return f"Here comes {wanted}." if wanted else "The line should end before this."


def _describe(expected: set[str]) -> str:
    if {"WORD", "NUMBER", "me"} <= expected:
        return "a value, such as a name or a number"
    telling = expected - _JOINERS if "'s" in expected or "*" in expected else set(expected)
    if "WORD" in telling:
        telling.discard("QUOTED")
    options = sorted(_KINDS.get(item, f"`{item}`") for item in telling - {"$END"})
    if "$END" in expected and options:
        options.append("the end of the line")
    if len(options) > 8:
        return ", ".join(options[:8]) + " or the like"
    return " or ".join(filter(None, [", ".join(options[:-1]), *options[-1:]]))
