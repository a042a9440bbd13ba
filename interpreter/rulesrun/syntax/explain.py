"""Says, in a designer's words, why a line does not fit the grammar."""

from __future__ import annotations

import re

from rulesrun.syntax.diagnostics import Diagnostic, Source, Span, did_you_mean
from rulesrun.syntax.grammar import Stuck, accepted
from rulesrun.syntax.models import (
    CARD_FORMS,
    DECLARATIONS,
    RULE_FORMS,
    RULE_NEEDS_A_MOMENT,
    STEPS,
    STRATEGY_FORMS,
)
from rulesrun.syntax.recognising import habit_at, takes_values
from rulesrun.syntax.words import RESERVED, Word

_KINDS = {"WORD": "a name", "DIGITS": "a number", "QUOTED": "text in quotes"}
# Accepted after almost any value, so listing them would bury what is really missing.
_JOINERS = {"'s", "+", "-", "*", "/", "mod", "except", "cannot", "can", "makes", "knows"}
_JOINERS |= {"is", "has", "and", "or", "where", "whose", "preferring", "with", "if", "of", "in"}
_PICKS_A_PILE = {"for", "number", "DIGITS"}


def explain(stuck: Stuck, words: list[Word], source: Source) -> Diagnostic:
    expected = accepted(stuck)
    if (
        words[0].keyword == "when"
        and ":" not in (seen := [w.keyword for w in words[: stuck.index]])
        and "if" not in seen
    ):
        word = words[min(stuck.index, len(words) - 1)]
        is_a_test = {"is", "has", "reaches"} & {w.keyword for w in words[: stuck.index + 3]}
        hint = f"{RULE_NEEDS_A_MOMENT} {RULE_FORMS}" if is_a_test else RULE_FORMS
        return Diagnostic("I can't tell what sets this rule off.", word.span(source), hint)
    if stuck.context == "_IN_STRATEGY" and "if" not in [w.keyword for w in words[: stuck.index]]:
        word = words[min(stuck.index, len(words) - 1)]
        return Diagnostic("A strategy can't say this.", word.span(source), STRATEGY_FORMS)
    if stuck.context == "_IN_PROSE":
        word = words[min(stuck.index, len(words) - 1)]
        hint = 'Write each one like "Draw a card.", and carry a long one on below with + "more".'
        return Diagnostic("The steps of `how to play` go in quotes.", word.span(source), hint)
    if habit := habit_at(stuck, words, source):
        return habit
    if 0 < stuck.index < len(words) and words[stuck.index].line > words[stuck.index - 1].line:
        word = words[stuck.index]
        if word.keyword in ("+", "-"):
            hint = f"A step starts with what to do, such as {STEPS['draw']}"
            message = f"A line that starts with `{word.text}` carries on the line above."
            return Diagnostic(message, word.span(source), hint)
    is_after_a_call = stuck.context == "_IN_BLOCK" and expected == {"or", "with", "$END"}
    name = words[stuck.index - 1].text
    if is_after_a_call and takes_values(re.escape(name), source):
        word, hint = words[stuck.index], f"Its values go after `{name} with`."
        return Diagnostic(f"I didn't expect `{word.text}` here.", word.span(source), hint)
    if blamed := _slip(stuck, words, expected):
        word, hint = blamed
        return Diagnostic(f"I didn't expect `{word.text}` here.", word.span(source), hint)
    wanted = _describe(expected)
    if stuck.context == "_IN_CARD" and ":" not in [w.keyword for w in words[: stuck.index]]:
        word = words[min(stuck.index, len(words) - 1)]
        problem = f"I didn't expect `{word.text}` here."
        problem = problem if stuck.index < len(words) else "This line stops too soon."
        return Diagnostic(problem, word.span(source), CARD_FORMS)
    models = {"_AT_TOP": DECLARATIONS, "_IN_BLOCK": STEPS}.get(stuck.context, {})
    colons = [index + 1 for index, word in enumerate(words[: stuck.index]) if word.keyword == ":"]
    start = [word.keyword for word in words[max(colons, default=0) :][:2]]
    models = STEPS if colons and words[0].keyword not in DECLARATIONS else models
    opener = (
        "turns"
        if start == ["take", "turns"]
        else start[0]
        if start and models is STEPS
        else words[0].keyword
    )
    if opener == "each" and models is DECLARATIONS and "counter" in (w.keyword for w in words):
        opener = "each counter"
    if opener == "move" and "from" in expected:
        opener = "move some"
    model = f" For example: {models[opener]}" if opener in models else ""
    if stuck.index >= len(words):
        last = words[-1]
        span = Span.at(source, last.line, last.end_column)
        hint = f"After `{last.text}` comes {wanted or 'more'}.{model}"
        return Diagnostic("This line stops too soon.", span, hint)
    word = words[stuck.index]
    hint = f"Here comes {wanted}.{model}" if wanted else f"The line should end before this.{model}"
    if stuck.index == 0 and stuck.context == "_AT_TOP":
        hint = (
            "A line at the left margin declares something, such as `cards`, `zone`, `phase` or "
            "`action`. The steps of the game are indented under `play`."
        )
    elif stuck.context == "_IN_BLOCK" and (
        stuck.index == 0 or (is_after_a_call and name.islower())
    ):
        hint = "A step starts with what to do, such as `move`, `set`, `choose` or `if`."
    return Diagnostic(f"I didn't expect `{word.text}` here.", word.span(source), hint)


def _slip(stuck: Stuck, words: list[Word], expected: set[str]) -> tuple[Word, str] | None:
    """A known kind of slip, and the word to blame: often the one before the line got stuck."""
    if stuck.index >= len(words):
        return None
    word = words[stuck.index]
    before = words[stuck.index - 1] if stuck.index and stuck.terminals[-1] == "WORD" else None
    if before and stuck.index == 1 and before.keyword not in STEPS:
        openers = accepted(Stuck(stuck.context, [], 0)) - {before.keyword}
        if close := did_you_mean(before.text, filter(str.islower, openers)):
            return before, close
    if word.kind != "word":
        return None
    if word.keyword in RESERVED:
        is_name_due = "WORD" in expected and "DIGITS" not in expected
        hint = f'`{word.text}` is part of the language. As a name it needs quotes: "{word.text}".'
        return (word, hint) if is_name_due and stuck.index and stuck.context == "_AT_TOP" else None
    if close := did_you_mean(word.text, filter(str.islower, expected)):
        return word, close
    is_declaring = stuck.context == "_AT_TOP" and (
        stuck.index + 1 == len(words) or words[stuck.index + 1].kind == "sign"
    )
    if before and (word.text[0].isupper() or is_declaring):
        joined = f"{before.text} {word.text}"
        return word, f'A name with spaces goes in quotes, "{joined}", or takes hyphens.'
    return None


def _describe(expected: set[str]) -> str:
    if {"WORD", "DIGITS", "me"} <= expected:
        return "a value, such as a name or a number"
    follows_a_value = expected & {"'s", "*", "where"}
    telling = expected - _JOINERS if follows_a_value else set(expected)
    if follows_a_value and telling >= _PICKS_A_PILE:
        telling -= {*_PICKS_A_PILE, "above"}
    if "WORD" in telling:
        telling.discard("QUOTED")
    options = sorted(_KINDS.get(item, f"`{item}`") for item in telling - {"$END"})
    if "$END" in expected and options:
        options.append("the end of the line")
    if len(options) > 8:
        return ", ".join(options[:8]) + " or the like"
    return " or ".join(filter(None, [", ".join(options[:-1]), *options[-1:]]))
