"""Finds which of the habits (syntax/habits.py) a line shows, and words the hint for it."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from rulesrun.syntax.diagnostics import Diagnostic, Source, Span
from rulesrun.syntax.grammar import Stuck, parse_words
from rulesrun.syntax.habits import HABITS, STEP, VERBS, Habit
from rulesrun.syntax.words import SKIPPED, WORD_PATTERN, Word, split_words

_IN_A_VALUE = r"(?!(?:is|has|and|or|if|where|from|to|into|:|=|\$) )\S+"
_PLACEHOLDERS = {
    "NAME": r"(?P<name>(?!(?:of|in|a) )[\w\"][^ ]*)",
    "VALUE": rf"(?P<value>{_IN_A_VALUE}(?: {_IN_A_VALUE})*)",
    "TEST": r"(?P<test>[^ :$]+(?: [^ :$]+)*)",
}
_NAMES_A_PLAYER = re.compile(
    rf"\b(?:choose(?: an?| the)?|for each) ({WORD_PATTERN}) (?:from|in) .*\b(?:players|everyone)\b",
    re.IGNORECASE,
)
# Longer lines get the general hints, since the patterns take time to rule out.
_MOST_WORDS = 60


class _Found(NamedTuple):
    phrase: Span
    # Its words, and those where the grammar may get stuck because of it.
    places: range
    reach: range
    # The stretches of it that are the designer's own.
    own: list[Span]
    same: str
    hint: str


def habit_at(stuck: Stuck, words: list[Word], source: Source) -> Diagnostic | None:
    """Other words for a phrase are offered only if the line then reads further."""
    for found in _habits(words, source):
        if stuck.index in found.reach and (not found.same or _helps(found, stuck, words)):
            return Diagnostic(
                f"I didn't expect `{found.phrase.text}` here.", found.phrase, found.hint
            )
    return None


def habit_around(span: Span) -> str:
    """The hint for a word that reads as a name, but names nothing."""
    line = span.source.line(span.line)
    # It may stand in a text's braces or a table's cell.
    for text in (line, re.sub(r'["{}|]', " ", line)):
        words = _words(text, span)
        if any(word.column == span.column and word.kind == "word" for word in words):
            for found in _habits(words, span.source):
                if _holds(found.phrase, span) and not any(_holds(own, span) for own in found.own):
                    return found.hint
            break
    return ""


def _words(text: str, span: Span) -> list[Word]:
    words = split_words(text, span.source, span.line)
    return [word for word in words if word.keyword != SKIPPED and word.kind != "comment"]


def _holds(stretch: Span, word: Span) -> bool:
    return stretch.column <= word.column < stretch.end_column


def _helps(found: _Found, stuck: Stuck, words: list[Word]) -> bool:
    after = words[found.places.stop :]
    reworded = [*words[: found.places.start], *_words(found.same, found.phrase), *after]
    try:
        parse_words(reworded, stuck.context)
    except Stuck as again:
        return len(reworded) - again.index < min(len(words) - stuck.index, len(after))
    return True


def _habits(words: list[Word], source: Source) -> Iterator[_Found]:
    if len(words) > _MOST_WORDS:
        return
    keys = (word.keyword or ('"' if word.kind == "quoted" else word.text) for word in words)
    line = f" ^ {' '.join(keys)} $ "

    def span_of(found: re.Match[str], group: str) -> Span:
        first, last = (words[min(_index(line, at), len(words) - 1)] for at in found.span(group))
        return Span(source, first.line, first.column, last.line, last.end_column)

    verbs = (
        Habit(f"{STEP} [{verb}]", advice=advice)
        for verb, advice in VERBS.items()
        if not takes_values(verb, source)
    )
    for habit in (*verbs, *HABITS):
        for found in _compiled(habit.pattern).finditer(line):
            own = {key: span_of(found, key) for key, text in found.groupdict().items() if text}
            phrase = own.pop("phrase")
            texts = {key: span.text for key, span in own.items()}
            texts["player"] = _player_named_above(phrase)
            if "{player}" in habit.advice and not texts["player"]:
                continue
            same = habit.same.format_map(texts)
            if same.casefold() != phrase.text.casefold():
                first, last = (_index(line, at) for at in found.span("phrase"))
                places, reach = range(first, last + 1), range(first, _index(line, found.end()) + 2)
                hint = f"Write `{same}` in place of `{phrase.text}`."
                hint = hint if same else habit.advice.format_map(texts)
                yield _Found(phrase, places, reach, [*own.values()], same, hint)


def _index(line: str, offset: int) -> int:
    """Which word is at, or ends at, this place in the line."""
    return line.count(" ", 0, offset) - 2


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    pattern = pattern.replace("[", "(?P<phrase>").replace("]", ")")
    for placeholder, meaning in _PLACEHOLDERS.items():
        pattern = pattern.replace(placeholder, meaning)
    return re.compile(f"(?<= ){pattern}(?= )")


def takes_values(name: str, source: Source) -> bool:
    """Whether the file has a phase or event that does. `name` is a pattern."""
    declaration = rf"^(?:change )?(?:phase|event) (?:{name}) with "
    return bool(re.search(declaration, source.text, re.IGNORECASE | re.MULTILINE))


def _player_named_above(span: Span) -> str:
    """The player that `their` may stand for: the last one given a name in this declaration."""
    for line in reversed(span.source.lines[: span.line]):
        if named := _NAMES_A_PLAYER.search(line):
            return f"the {named[1]}"
        if line[:1].isalpha():
            break
    return ""
