"""Renames a thing in every file that names it, or says why that can't be done.

One spelling can tie several things together: a card and its action, a kind of card and the noun of
a `choose`. So ever wider sets of occurrences are tried, and the first is taken after which every
game concerned checks, is the same game, and passes the tests that it passed before.
"""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterator
from typing import Any

import attrs

from rulesrun.api.checking import check_file
from rulesrun.check.merge import phrases_beside
from rulesrun.check.sources import RULES, Sources
from rulesrun.check.tables import unquoted
from rulesrun.editor.document import Document
from rulesrun.editor.names import RECIPE_WORDS, Meaning, Occurrence
from rulesrun.editor.project import Project
from rulesrun.editor.references import Test, means, reach
from rulesrun.scenarios.suite import Scenario, Suite
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, Span, printable
from rulesrun.syntax.formatter import format_text
from rulesrun.syntax.grammar import keywords
from rulesrun.syntax.tree import walk
from rulesrun.syntax.words import FORMS, RESERVED, SKIPPED, WORD_PATTERN, fold

_LINKED_FAMILIES = {
    "value": ("value",),
    "phrase": (),
    "local": ("local", "detail"),
    "detail": ("local", "detail"),
}
_CARD_FAMILIES = ("symbol", "routine", "group", "local")

Changes = dict[Span, str]


class Refusal(Exception):
    """The reason, for the designer to read."""


def renamable(project: Project, occurrence: Occurrence | None) -> Meaning:
    if occurrence is None:
        raise Refusal("There is no name here to rename.")
    meaning = occurrence.meaning
    if meaning is None or meaning.span is None:
        raise Refusal(f"`{occurrence.text}` is built in, or is not declared.")
    path = meaning.span.source.path
    _refuse_installed(project, path, meaning)
    if not path.endswith(RULES):
        raise Refusal(f"`{meaning.name}` comes from {os.path.basename(path)}. Rename it there.")
    if fold(unquoted(meaning.span.text)) != fold(meaning.name):
        raise Refusal(f"`{meaning.name}` is built from other cells by `named`. Change those.")
    return meaning


def rename(project: Project, path: str, meaning: Meaning, wanted: str) -> dict[str, str]:
    """The new text of each file that changes. Raises Refusal."""
    new = " ".join(unquoted(wanted.strip()).split())
    if not new or re.search(r'["\u201c-\u201f{}|\\]', new) or printable(new) != new:
        raise Refusal("A name can't be empty or hold any of \" { } | \\")
    refusals: list[Refusal] = []
    for is_wanted in _widening(meaning):
        reached = reach(project, path, is_wanted)
        for found in reached.occurrences:
            _refuse_installed(project, found.span.source.path, meaning)
        trial = _Trial(project, reached.games, meaning.name, new)
        # A keyword is a name in most places, and in quotes it is one everywhere.
        for is_quoted in (False, True) if _keyword(new) in keywords() else (False,):
            changes = {
                found.span: _spelling(found, meaning, new, is_quoted)
                for found in reached.occurrences
            }
            try:
                return trial.texts_after(changes)
            except Refusal as refusal:
                refusals.append(refusal)
    raise refusals[-1]


def _refuse_installed(project: Project, path: str, meaning: Meaning) -> None:
    if project.is_installed(path):
        name = os.path.basename(path)
        raise Refusal(f"`{meaning.name}` is part of the bundled {name}, which I don't change.")


def _widening(meaning: Meaning) -> Iterator[Test]:
    key, is_same = fold(meaning.name), means(meaning)
    families = _LINKED_FAMILIES.get(meaning.family, _CARD_FAMILIES)

    def is_namesake(found: Occurrence) -> bool:
        family = found.meaning and found.meaning.family
        if "symbol" in families and fold(found.text) == key + "s" and found.meaning:
            return family == "local" or fold(found.meaning.name) == key
        return fold(found.text) == key and (family in families or found.is_guess)

    def is_likely(found: Occurrence) -> bool:
        is_local = "local" in (meaning.family, found.meaning and found.meaning.family)
        return is_same(found) or (found.is_guess and not is_local and fold(found.text) == key)

    yield is_likely
    yield is_same
    yield lambda found: is_same(found) or is_namesake(found)


def _keyword(name: str) -> str:
    return FORMS.get(name.lower(), name.lower())


def _spelling(found: Occurrence, meaning: Meaning, new: str, is_quoted: bool) -> str:
    if fold(found.text) != fold(meaning.name) and not new.lower().endswith("s"):
        new += "s"
    if found.setting == "bare":
        return new
    if found.setting == "cell":
        is_plain = not re.search(r"^[-0-9#]|[+,]", new) and not RECIPE_WORDS.search(new)
    else:
        is_special = is_quoted or _keyword(new) in (*RESERVED, SKIPPED)
        is_plain = not is_special and re.fullmatch(WORD_PATTERN, new) is not None
    quote = "" if is_plain else '\\"' if found.setting == "braces" else '"'
    return quote + new + quote


class _Trial:
    """Holds the games as they were, to compare with the games after a change."""

    def __init__(self, project: Project, games: list[str], old: str, new: str) -> None:
        self._project, self._games, self._old, self._new = project, games, old, new
        if error := self._first_error(project):
            raise Refusal(f"Mend this first, so that I can find every use. {_brief(error)}")

    def texts_after(self, changes: Changes) -> dict[str, str]:
        after = self._project.with_texts(self._applied(changes))
        if error := self._first_error(after):
            raise Refusal(f"Calling it `{self._new}` would break the rules. {_brief(error)}")
        for game in self._games:
            if self._shape(self._project, game) != self._shape(after, game):
                raise Refusal(
                    f"Calling it `{self._new}` would change what {os.path.basename(game)} means. "
                    "The name may be taken, or the old one may have a meaning of its own."
                )
        if broken := self._broken_tests(after):
            changes = changes | self._reworded(broken)
            if broken := self._broken_tests(self._project.with_texts(self._applied(changes))):
                raise Refusal(f'Calling it `{self._new}` would break the test "{broken[0].name}".')
        texts = self._applied(changes)
        return {path: self._realigned(path, text) for path, text in texts.items()}

    def _applied(self, changes: Changes) -> dict[str, str]:
        texts = {}
        for path in {span.source.path for span in changes}:
            document = Document(self._project.text(path))
            spans = (span for span in changes if span.source.path == path)
            text = document.text
            for span in sorted(spans, key=document.offsets, reverse=True):
                start, end = document.offsets(span)
                text = text[:start] + changes[span] + text[end:]
            texts[path] = text
        return texts

    def _realigned(self, path: str, text: str) -> str:
        before = self._project.text(path)
        linked = phrases_beside(Sources(path, dict(self._project.buffers)))
        is_tidy = format_text(before, path, linked) == before
        return format_text(text, path, linked) if is_tidy else text

    def _first_error(self, project: Project) -> Diagnostic | None:
        for game in self._games:
            analysis = project.analysis(game)
            found = list(analysis.mistakes)
            if not found and not analysis.is_part:
                found = check_file(game, texts=project.buffers)
            if error := next((one for one in found if one.severity == "error"), None):
                return error
        return None

    def _shape(self, project: Project, game: str) -> list[Any]:
        spellings = {fold(name) + s for name in (self._old, self._new) for s in ("", "s")}
        return list(_nameless(project.analysis(game).context.rules, spellings))

    def _broken_tests(self, after: Project) -> list[Scenario]:
        broken = []
        for game in (game for game in self._games if not self._project.analysis(game).is_part):
            old, new = (Suite.load(game, project.buffers) for project in (self._project, after))
            for before, now in zip(old.scenarios, new.scenarios, strict=True):
                is_slow = now.declaration.is_over_many_games
                if is_slow or now.setting.bots or new.run(now).status == "passed":
                    continue
                if old.run(before).status == "passed":
                    broken.append(before)
        return broken

    def _reworded(self, tests: list[Scenario]) -> Changes:
        """What a player hears has names in it."""
        name = re.compile(rf"(?i)(?<![\w-]){re.escape(self._old)}(?![\w-])")
        return {
            line.text.span: name.sub(self._new, line.text.span.text)
            for line in walk(tuple(test.declaration for test in tests))
            if isinstance(line, nodes.ExpectHeard)
            if not self._project.is_installed(line.span.source.path)
        }


def _brief(error: Diagnostic) -> str:
    return f"{os.path.basename(str(error.span))}: {error.message}" if error.span else error.message


def _nameless(rules: Any, spellings: set[str]) -> Iterator[Any]:
    """A checked game, flattened, without its places and names."""
    seen: dict[int, int] = {}
    pending = [rules]
    while pending:
        item = pending.pop()
        if isinstance(item, Span):
            continue
        if attrs.has(type(item)) or dataclasses.is_dataclass(item):
            is_new = id(item) not in seen
            yield type(item), seen.setdefault(id(item), len(seen))
            fields = type(item).__match_args__ if is_new else ()
            pending += [getattr(item, name) for name in fields if name not in ("name", "mentions")]
        elif type(item) is object:
            yield seen.setdefault(id(item), len(seen))
        elif isinstance(item, set | frozenset):
            yield sorted(str(getattr(one, "id", getattr(one, "base", one))) for one in item)
        elif isinstance(item, dict | list | tuple):
            yield len(item)
            pending += item.values() if isinstance(item, dict) else item
        else:
            yield None if isinstance(item, str) and fold(item) in spellings else item
