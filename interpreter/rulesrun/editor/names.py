"""Finds every name written in a file, and what it means there.

The checker says what most names mean. Some it never looks up (a move in a test, a line that a
variant replaced, a line with a mistake), and those are matched by their spelling.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import Any, Literal

from attrs import frozen

from rulesrun.check.cards import LOOKS
from rulesrun.check.context import Phrase
from rulesrun.check.merge import phrases_beside
from rulesrun.check.tables import unquoted
from rulesrun.editor.analysis import Analysis
from rulesrun.ir.steps import Routine
from rulesrun.ir.things import Named, Symbol
from rulesrun.ir.types import Variable
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import RulesError, Source, Span
from rulesrun.syntax.nodes import Declaration
from rulesrun.syntax.parser import parse, parse_fragment
from rulesrun.syntax.tree import Cell, Name, Node, Opener, Table, Text, constructs, walk
from rulesrun.syntax.words import fold

# Each has its own way to write a name of several words.
Setting = Literal["line", "braces", "cell", "bare"]
# Names of different families can share a spelling.
Family = Literal["value", "routine", "symbol", "local", "detail", "group", "phrase"]

ROUTINE_KINDS = tuple(kind.keyword() for kind in constructs(nodes.Routine))
RECIPE_WORDS = re.compile(r"(?i)\b(to|at|same|different|running|totall?ing|longest|more|total)\b")


@frozen
class Meaning:
    family: Family
    name: str
    span: Span | None
    thing: Named | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        """The same in every game that shares the thing, even if one of them changes it."""
        return self.family, fold(self.name), self._home

    @property
    def _home(self) -> object:
        if isinstance(self.thing, Phrase):
            return self.thing.declaration.own_name.key
        return self.span if self.family == "local" else None


@frozen
class Occurrence:
    span: Span
    text: str
    setting: Setting
    meaning: Meaning | None
    is_guess: bool


def declarations_in(analysis: Analysis, path: str) -> tuple[Declaration, ...]:
    try:
        return parse(analysis.sources.read(path), phrases_beside(analysis.sources)).declarations
    except (RulesError, RecursionError):
        return ()


def occurrences(analysis: Analysis, path: str) -> list[Occurrence]:
    return _Finder(analysis, path).all()


def meaning_of(thing: Named) -> Meaning:
    families: dict[type, Family] = {Routine: "routine", Symbol: "symbol", Variable: "local"}
    families[Phrase] = "phrase"
    return Meaning(families.get(type(thing), "value"), thing.name, thing.span, thing)


class _Finder:
    def __init__(self, analysis: Analysis, path: str) -> None:
        self._analysis = analysis
        self._declarations = declarations_in(analysis, path)
        self._mentioned_on: dict[int, list[Span]] = {}
        for span in analysis.mentions:
            if span.source.path == path:
                self._mentioned_on.setdefault(span.line, []).append(span)
        everything = (*analysis.merged.declarations.values(), *self._declarations)
        self._headings = _heading_names(everything)

    def all(self) -> list[Occurrence]:
        found: dict[Span, Occurrence] = {}
        for declaration in self._declarations:
            nearby = list(_introduced(declaration))
            for name, setting in self._written(declaration):
                thing = self._analysis.mentions.get(name.span)
                if isinstance(thing, Phrase) or (
                    thing and name.key in (fold(thing.name), fold(thing.name) + "s")
                ):
                    meaning, is_guess = meaning_of(thing), False
                    found[name.span] = Occurrence(name.span, name.text, setting, meaning, is_guess)
                else:
                    guess = self._guess(name, declaration, nearby)
                    found[name.span] = Occurrence(name.span, name.text, setting, guess, True)
        return list(found.values())

    def _guess(self, name: Name, declaration: Declaration, nearby: list[Meaning]) -> Meaning | None:
        context, key = self._analysis.context, name.key
        place = (name.span.line, name.span.column)
        for local in reversed(nearby):
            if (
                local.span
                and fold(local.name) == key
                and (local.span.line, local.span.column) <= place
            ):
                return local
        tables: list[dict[str, Any]] = [context.values, context.symbols, context.routines]
        is_own_name = name is declaration.own_name
        is_routine = is_own_name and declaration.word in ROUTINE_KINDS
        if is_routine or declaration.is_about(nodes.Test):
            tables.reverse()
        elif is_own_name and declaration.word in ("cards", "card", "combo"):
            tables = [context.symbols]
        for table in tables:
            if key in table:
                return meaning_of(table[key])
        if key in self._headings:
            return self._headings[key]
        singular = context.symbols.get(key.removesuffix("s"))
        return meaning_of(singular) if singular else None

    def _written(self, declaration: Declaration) -> Iterator[tuple[Name, Setting]]:
        for node in walk(declaration):
            if isinstance(node, Name):
                if node is not declaration.own_name or not declaration.is_about(nodes.Test):
                    yield node, "line"
            elif isinstance(node, nodes.PhraseWord):
                if node.span in self._analysis.mentions:
                    yield Name(node.span, node.text), "bare"
            elif isinstance(node, nodes.Say):
                yield from ((name, "braces") for name in _names_in_braces(node.text))
            elif isinstance(node, nodes.Prose):
                yield from ((n, "braces") for text in node.texts for n in _names_in_braces(text))
            elif isinstance(node, nodes.NamedBy):
                for found, span in _braces(node.pattern):
                    yield Name(span, found), "bare"
        for table in filter(
            None, declaration.tables if isinstance(declaration, nodes.Tabled) else ()
        ):
            yield from self._in_table(table, is_deck=isinstance(declaration, nodes.Deck))

    def _in_table(self, table: Table, is_deck: bool) -> Iterator[tuple[Name, Setting]]:
        header, *rows = table
        if is_deck:
            yield from ((Name(cell.span, cell.text), "bare") for cell in header if cell.text)
        for row in rows:
            for heading, cell in zip(header, row, strict=False):
                column = fold(heading.text)
                if column in LOOKS or re.fullmatch(r"[+-]?[0-9]*", cell.text):
                    continue
                if not is_deck and column != "name":
                    yield from self._in_recipe(cell)
                elif (
                    column == "counts as" and fold(cell.text) not in self._analysis.context.symbols
                ):
                    for found in re.finditer(r"[^,\s](?:[^,]*[^,\s])?", cell.text):
                        yield Name(_part(cell, *found.span()), unquoted(found[0])), "cell"
                else:
                    yield Name(cell.span, unquoted(cell.text)), "cell"

    def _in_recipe(self, cell: Cell) -> Iterator[tuple[Name, Setting]]:
        for span in self._mentioned_on.get(cell.span.line, ()):
            start = span.column - cell.span.column
            if 0 <= start < len(cell.text):
                term = cell.text[:start].split("+")[-1] + cell.text[start:].split("+")[0]
                is_sentence = RECIPE_WORDS.search(term.replace(span.text, ""))
                yield Name(span, unquoted(span.text)), "line" if is_sentence else "cell"


def _part(node: Node, start: int, end: int) -> Span:
    return Span.at(node.span.source, node.span.line, node.span.column + start, end - start)


def _braces(text: Text) -> Iterator[tuple[str, Span]]:
    for found in re.finditer(r"\{([^{}]*)\}", text.span.text):
        yield found[1], _part(text, *found.span(1))


def _names_in_braces(text: Text) -> Iterator[Name]:
    for written, span in _braces(text):
        # Spaces stand in for the backslashes, so that every name keeps its columns.
        fragment = re.sub(r'\\"(.*?)\\"', r'"\1  "', written)
        with contextlib.suppress(RulesError):
            parts = walk(parse_fragment(fragment, span, "_IN_TEXT"))
            yield from (node for node in parts if isinstance(node, Name))


def introduced_by(node: Node) -> list[Meaning]:
    """The names that one line gives to values, for the lines after it."""
    if isinstance(node, nodes.Detail):
        return [Meaning("detail", node.name.text, node.name.span)]
    return [Meaning("local", name.text, name.span) for name in node.names_given()]


def _introduced(declaration: Declaration) -> Iterator[Meaning]:
    return (meaning for node in walk(declaration) for meaning in introduced_by(node))


def _heading_names(declarations: tuple[Declaration, ...]) -> dict[str, Meaning]:
    """Details and `counts as` groups, which other actions and rules can name."""
    found: dict[str, Meaning] = {}
    for line in (line for one in declarations if isinstance(one, Opener) for line in one.body):
        if isinstance(line, nodes.Detail):
            found.setdefault(line.name.key, introduced_by(line)[0])
        for name in line.groups if isinstance(line, nodes.CountsAs) else ():
            found.setdefault(name.key, Meaning("group", name.text, name.span))
    return found


def occurrence_at(analyses: list[Analysis], path: str, line: int, column: int) -> Occurrence | None:
    """The end of a name counts as on it. Takes the surest reading that any analysis has."""
    here = [
        found
        for analysis in analyses
        for found in occurrences(analysis, path)
        if found.span.line == line and found.span.column <= column <= found.span.end_column
    ]
    return min(here, key=lambda found: (not found.meaning, found.is_guess), default=None)


def link_at(analysis: Analysis, path: str, line: int) -> Span | None:
    """The start of the file that this line extends, uses or takes its cards from."""
    for declaration in declarations_in(analysis, path):
        if declaration.span.line == line and isinstance(declaration, nodes.Link | nodes.Deck):
            links, name = analysis.sources.links.get(path, {}), declaration.file
            if name and name.value in links:
                return Span.at(Source(links[name.value], ""), 1, width=0)
    return None
