"""Matches lines against a designer's own phrases.

A phrase comes before the language's own lines, so that the language can grow without breaking one.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator

from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span, mistake
from rulesrun.syntax.tree import Number, Value
from rulesrun.syntax.words import FORMS, RESERVED, Word, fold, singulars

# Ruling out every way to share a longer line among some blanks would take too long.
_MOST_WORDS = 40
ReadValue = Callable[[list[Word]], Value]
# For each part of a phrase, its word or its value.
_Reading = tuple[Word | Value, ...]


def check_wording(phrase: nodes.Phrase) -> None:
    if len(phrase.parts) == 1 and phrase.words:
        hint = f"Declare it as `phase {phrase.words[0].text}`."
        raise mistake("A phrase has more than one word.", phrase.own_name.span, hint)
    if not _telling_words(phrase):
        hint = "Give it a verb, like: phrase destroy (victim)"
        raise mistake("This phrase has no word of its own.", phrase.own_name.span, hint)


def steps_in(words: list[Word]) -> Iterator[slice]:
    """Where a step may stand in a line: all of it, after a colon, and after `may`."""
    colons = [index for index, word in enumerate(words) if word.keyword == ":"]
    for before, end in zip((-1, *colons), (*colons, len(words)), strict=True):
        start = before + 1
        start += start < end and words[start].keyword == "may"
        if start < end:
            yield slice(start, end)


def next_parts(phrase: nodes.Phrase, words: list[Word]) -> list[int]:
    """Which of its parts could come after these words, if any words will do for a blank."""
    parts, places = phrase.parts, {0}
    for word in words:
        follow = {at for at in places if at and isinstance(parts[at - 1], nodes.Blank)}
        ahead = ((at, parts[at]) for at in places if at < len(parts))
        places = follow | {
            at + 1
            for at, part in ahead
            if isinstance(part, nodes.Blank) or _is_same(part, word, at in follow)
        }
    return sorted(places - {len(parts)})


class Phrasebook:
    def __init__(self, phrases: Iterable[nodes.Phrase] = ()) -> None:
        self.phrases = list({phrase.own_name.key: phrase for phrase in phrases}.values())
        self._by_word: dict[str, list[nodes.Phrase]] = {}
        for phrase in self.phrases:
            for form in _forms(_telling_words(phrase)[0].text):
                self._by_word.setdefault(form, []).append(phrase)

    def said(self, words: list[Word], source: Source, read: ReadValue) -> nodes.Said | None:
        """Of the phrases that fit, the one with the most words of its own."""
        found = [
            (phrase, reading)
            for phrase in self._near(words)
            for reading in _readings(phrase, words, source, read)
        ]
        if not found:
            return None
        most = max(len(phrase.words) for phrase, _ in found)
        (phrase, reading), *rivals = (one for one in found if len(one[0].words) == most)
        span = _span(words, source)
        if rivals and rivals[0][0] is phrase:
            message = f"This line fits the phrase `{_written(phrase)}` in two ways."
            raise mistake(message, span, "Put brackets around each value.")
        if rivals:
            message = f"This line could be `{_written(phrase)}` or `{_written(rivals[0][0])}`."
            raise mistake(message, span, "Put brackets around each value, or reword one phrase.")
        own = (part for part in reading if isinstance(part, Word))
        return nodes.Said(
            span,
            phrase.own_name.key,
            tuple(nodes.PhraseWord(word.span(source), word.text) for word in own),
            tuple(part for part in reading if isinstance(part, Value)),
        )

    def near_miss(self, words: list[Word], source: Source, read: ReadValue) -> Diagnostic | None:
        """For a step that could not be read: the phrase that it was probably meant to be."""
        near = [phrase for phrase in self._near(words) if _is_opening(phrase, words)]
        for phrase in sorted(near, key=lambda phrase: -len(phrase.words)):
            failures: list[Diagnostic] = []
            if _readings(phrase, words, source, functools.partial(_noting, read, failures)):
                hint = f"In the phrase `{_written(phrase)}`, each blank takes one value."
                if len(near) == 1 and failures:
                    return Diagnostic(failures[-1].message, failures[-1].span, hint)
        if not near:
            return None
        wordings = " or ".join(f"`{_written(phrase)}`" for phrase in near[:4])
        message = "This line is not in the language, and fits no phrase."
        return Diagnostic(message, _span(words, source), f"Did you mean {wordings}?")

    def _near(self, words: list[Word]) -> list[nodes.Phrase]:
        if not self._by_word or len(words) > _MOST_WORDS:
            return []
        forms = (form for word in words if word.kind == "word" for form in _forms(word.text))
        return list(dict.fromkeys(one for form in forms for one in self._by_word.get(form, ())))


def _written(phrase: nodes.Phrase) -> str:
    return phrase.own_name.span.text


def _span(words: list[Word], source: Source) -> Span:
    return words[0].span(source).through(words[-1].span(source))


def _telling_words(phrase: nodes.Phrase) -> list[nodes.PhraseWord]:
    return [word for word in phrase.words if _key(word.text) not in (*RESERVED, "a")]


def _key(text: str) -> str:
    return FORMS.get(fold(text), fold(text))


def _forms(text: str) -> list[str]:
    return singulars(_key(text))


def _is_same(own: nodes.PhraseWord, word: Word, may_inflect: bool) -> bool:
    one, other = _key(own.text), _key(word.text)
    is_inflected = may_inflect and (one in singulars(other) or other in singulars(one))
    return word.kind == "word" and (one == other or is_inflected)


def _is_opening(phrase: nodes.Phrase, words: list[Word]) -> bool:
    first = phrase.parts[0]
    return not isinstance(first, nodes.PhraseWord) or _is_same(first, words[0], True)


def _noting(read: ReadValue, failures: list[Diagnostic], words: list[Word]) -> Value:
    try:
        return read(words)
    except RulesError as error:
        failures += error.diagnostics
        return Value(error.diagnostics[0].span or Span.at(Source("", ""), 1))


def _readings(
    phrase: nodes.Phrase, words: list[Word], source: Source, read: ReadValue
) -> list[_Reading]:
    """Two at most. After a blank, a word may be singular or plural: `a card`, `2 cards`."""
    parts = phrase.parts

    def value(start: int, end: int) -> Value | None:
        if [word.keyword for word in words[start:end]] == ["a"] and end < len(words):
            return Number(words[start].span(source), 1)
        try:
            return read(words[start:end])
        except RulesError:
            return None

    @functools.cache
    def rest(part: int, start: int) -> list[_Reading]:
        if part == len(parts) or start == len(words):
            return [()] if part == len(parts) and start == len(words) else []
        if isinstance(own := parts[part], nodes.PhraseWord):
            follows_blank = part > 0 and isinstance(parts[part - 1], nodes.Blank)
            is_same = _is_same(own, words[start], follows_blank)
            return [(words[start], *more) for more in rest(part + 1, start + 1)] if is_same else []
        found: list[_Reading] = []
        for end in range(start + 1, len(words) + 1):
            if (after := rest(part + 1, end)) and (filling := value(start, end)):
                found += ((filling, *more) for more in after)
        return found[:2]

    return rest(0, 0)
