"""The words that a game's rules use. They tell which of a card list's columns matter to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attrs import frozen

from rulesrun.check.merge import Merged
from rulesrun.check.sources import holds_tests
from rulesrun.syntax.tree import Cell, Declaration, Name, Text, walk
from rulesrun.syntax.words import fold, singulars, split_words

_VALUES = ("zones", "counters", "option", "name_list", "define", "combos")


@frozen
class Vocabulary:
    """Folded words. A test may ask about any column, but must not change how one is read."""

    in_rules: frozenset[str]
    in_rules_or_tests: frozenset[str]
    # What the rules declare themselves, and of those the zones.
    declared: frozenset[str]
    zones: frozenset[str]

    def reads(self, title: str) -> bool:
        return title in self.in_rules and title not in self.declared


def vocabulary_of(merged: Merged) -> Vocabulary:
    rules: list[Declaration] = []
    tests: list[Declaration] = []
    for found in merged.declarations.values():
        is_test = found.kind == "test" or holds_tests(found.span.source.path)
        (tests if is_test else rules).append(found)
    words = {word for found in rules for word in _words_of(found)}
    for (kind, _), sheet in merged.sheets.items():
        for row in sheet.rows.values():
            cells = (cell for key, cell in row.items() if key in _RULE_CELLS[kind])
            words.update(word for cell in cells for word in _words_in(cell.text, cell))
    tested = {word for found in tests for word in _words_of(found)}
    declared = {
        found.name.key: found.kind for found in rules if found.name and found.kind in _VALUES
    }
    zones = (name for name, kind in declared.items() if kind == "zones")
    return Vocabulary(
        _with_singulars(words),
        _with_singulars(words | tested),
        frozenset(declared),
        frozenset(zones),
    )


_RULE_CELLS = {"cards": ("counts as",), "combos": ("needs", "worth")}


def _words_of(declaration: Declaration) -> Iterator[str]:
    for node in walk((declaration.parts, declaration.body)):
        if isinstance(node, Name):
            yield node.key
        elif isinstance(node, Text):
            for inside in re.findall(r"\{([^{}]*)\}", node.value):
                yield from _words_in(inside, node)


def _words_in(text: str, node: Cell | Text) -> Iterator[str]:
    yield from map(fold, text.split(","))
    yield from (fold(word.text) for word in split_words(text, node.span.source, 1))


def _with_singulars(words: Iterable[str]) -> frozenset[str]:
    return frozenset(form for word in words for form in singulars(word))
