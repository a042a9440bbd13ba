"""The words that a game's rules use. They tell which of a card list's columns matter to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attrs import frozen

from rulesrun.check.merge import Merged
from rulesrun.check.sources import holds_tests
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Cell, Name, Text, walk
from rulesrun.syntax.words import fold, singulars, split_words

_VALUES = (nodes.Held, nodes.Option, nodes.NameList, nodes.Define, nodes.Combos)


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
    rules: list[nodes.Declaration] = []
    tests: list[nodes.Declaration] = []
    for found in merged.declarations.values():
        is_test = isinstance(found, nodes.Test) or holds_tests(found.span.source.path)
        (tests if is_test else rules).append(found)
    words = {word for found in rules for word in _words_of(found)}
    if any(isinstance(node, nodes.CostsOtherwise) for node in walk(tuple(rules))):
        words.add("cost")
    recipes = {
        n.key for t in walk(tuple(rules)) if isinstance(t, nodes.RecipesIn) for n in t.columns
    }
    for (kind, _), sheet in merged.sheets.items():
        for row in sheet.rows.values():
            cells = (
                cell for key, cell in row.items() if key in _RULE_CELLS[kind] or key in recipes
            )
            words.update(word for cell in cells for word in _words_in(cell.text, cell))
    tested = {word for found in tests for word in _words_of(found)}
    declared = {found.own_name.key: found for found in rules if isinstance(found, _VALUES)}
    zones = (name for name, found in declared.items() if isinstance(found, nodes.Zones))
    return Vocabulary(
        _with_singulars(words),
        _with_singulars(words | tested),
        frozenset(declared),
        frozenset(zones),
    )


_RULE_CELLS = {"cards": ("counts as",), "combos": ("needs", "worth")}


def _words_of(declaration: nodes.Declaration) -> Iterator[str]:
    own_name, is_about_a_kind = declaration.own_name, isinstance(declaration, nodes.EveryCard)
    for node in walk(declaration):
        if isinstance(node, Name) and (node is not own_name or is_about_a_kind):
            yield node.key
        elif isinstance(node, Text):
            for inside in re.findall(r"\{([^{}]*)\}", node.value):
                yield from _words_in(inside, node)


def _words_in(text: str, node: Cell | Text) -> Iterator[str]:
    yield from map(fold, text.split(","))
    yield from (fold(word.text) for word in split_words(text, node.span.source, 1))


def _with_singulars(words: Iterable[str]) -> frozenset[str]:
    return frozenset(form for word in words for form in singulars(word))
