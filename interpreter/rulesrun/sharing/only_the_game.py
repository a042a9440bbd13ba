"""A game's files with nothing but the game: no comments, tests, paths or private columns.

Each line of rules keeps its number, so a mistake that a playtester meets names the right line.
"""

from __future__ import annotations

import contextlib
import csv
import io
import os
import random
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulesrun.api.game import Game, from_sources
from rulesrun.api.looks import looks_of
from rulesrun.check.card_lists import naming_titles, read_list
from rulesrun.check.cards import NOTES
from rulesrun.check.checker import Checker
from rulesrun.check.sources import CARD_LISTS, Sources
from rulesrun.syntax import nodes, workbooks
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source
from rulesrun.syntax.parser import parse
from rulesrun.syntax.tree import Table, Text, walk
from rulesrun.syntax.words import fold, split_words
from rulesrun.wording.words import EVERYTHING

# Pictures travel apart, by the card's name.
_NEVER_SHARED = frozenset((*NOTES, "image"))
_TRIAL_GAMES, _TRIAL_MOVES = 3, 200


def only_the_game(game: Game) -> Game:
    """Raises RulesError unless it then looks and plays the same."""
    sources = _Copier(game).sealed()
    with contextlib.suppress(RulesError):
        bare = from_sources(sources, game.players, settings_of(game))
        if list(_trial(bare)) == list(_trial(game)):
            return bare
    message = "I can't leave out this game's notes and unused columns without changing the game."
    hint = "Delete them from a copy of its card tables, and share the copy."
    raise RulesError(Diagnostic(message, None, hint))


def _trial(game: Game) -> Iterator[object]:
    for look in looks_of(game.rules):
        yield evolve(look, image=None, image_problem="", is_plain=False, symbol="")
    for seed in range(_TRIAL_GAMES):
        chance = random.Random(seed)
        # A mistake in the rules is the designer's to find, and ends both trials at the same move.
        with contextlib.suppress(RulesError):
            state = game.new_state(seed, record=True)
            while not state.is_over and state.decisions < _TRIAL_MOVES:
                yield [move.label for move in state.legal_moves()]
                state.apply(chance.choice(state.legal_moves()))
            yield [event["text"] for event in state.events(EVERYTHING)]


class _Copier:
    def __init__(self, game: Game) -> None:
        self._sources = game.sources
        readings = Checker(game.merged, game.players, settings_of(game)).readings
        self._unused = {fold(title) for r in readings for title in (*r.left_off, *r.unread)}
        self._names: dict[str, str] = {}
        for path in dict.fromkeys([game.sources.main, *game.sources.texts]):
            name = os.path.basename(path)
            while name in self._names.values():
                name = f"other-{name}"
            self._names[path] = name
        self._texts: dict[str, str] = {}
        self._links: dict[str, dict[str, str]] = {}

    def sealed(self) -> Sources:
        for path, name in self._names.items():
            if not path.lower().endswith(CARD_LISTS):
                self._texts[name] = self._rules(self._sources.read(path))
        main = self._names[self._sources.main]
        return Sources(main, self._texts, self._links, sealed=True)

    def _rules(self, source: Source) -> str:
        lines = [_without_comment(line, source) for line in source.lines]
        declarations = parse(source).declarations
        ends = [found.span.line - 1 for found in declarations[1:]] + [len(lines)]
        for found, end in zip(declarations, ends, strict=False):
            if found.is_about(nodes.Test):
                lines[found.span.line - 1 : end] = [""] * (end - found.span.line + 1)
                continue
            # From the right, so that the columns of the rest stay true.
            for text, name in reversed([*self._paths_in(found, source)]):
                span, line = text.span, lines[text.span.line - 1]
                quoted = name.replace("\\", "\\\\").replace('"', '\\"')
                before, after = line[: span.column - 1], line[span.end_column - 1 :]
                lines[span.line - 1] = f'{before}"{quoted}"{after}'
            deck = found if isinstance(found, nodes.Deck) else None
            if deck and deck.file:
                self._copy_list(deck, deck.file)
            for table in found.tables if isinstance(found, nodes.Tabled) else ():
                for row, cells in zip(table, _kept(table, _NEVER_SHARED, deck), strict=True):
                    written = " | ".join(cell.replace("|", "\\|") for cell in cells)
                    lines[row[0].span.line - 1] = f"  | {written} |"
        return "\n".join(lines).rstrip() + "\n"

    def _paths_in(self, found: nodes.Declaration, source: Source) -> Iterator[tuple[Text, str]]:
        for node in walk(found):
            if isinstance(node, nodes.Link | nodes.Deck) and node.file:
                name = self._names[self._sources.links[source.path][node.file.value]]
                self._links.setdefault(self._names[source.path], {})[name] = name
                yield node.file, name
            elif isinstance(node, nodes.BackedBy):
                yield node.back, node.back.value.replace("\\", "/").rpartition("/")[2]

    def _copy_list(self, deck: nodes.Deck, file_name: Text) -> None:
        listed = read_list(deck, file_name, self._sources)
        file = io.StringIO()
        rows = _kept(listed.table, _NEVER_SHARED | self._unused, deck)
        csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
        name, text = self._names[listed.source.path], file.getvalue()
        if sheet := listed.source.sheet:
            sheets = workbooks.from_text(self._texts.get(name, ""))
            others = [each for each in sheets if each.name != sheet]
            text = workbooks.to_text([*others, workbooks.Worksheet(sheet, False, file.getvalue)])
        self._texts[name] = text


def _kept(table: Table, private: frozenset[str], deck: nodes.Deck | None) -> list[Sequence[str]]:
    private -= set(naming_titles(deck) if deck else ())
    columns = [at for at, title in enumerate(table[0]) if fold(title.text) not in private]
    return [[row[at].text for at in columns] for row in table]


def _without_comment(line: str, source: Source) -> str:
    """A table's rows are written out again from their cells."""
    if line.lstrip().startswith("|"):
        return ""
    comment = next((w for w in split_words(line, source, 1) if w.kind == "comment"), None)
    return line[: comment.column - 1].rstrip() if comment else line


def settings_of(game: Game) -> dict[str, object]:
    return {name: value for name, value in game.options.items() if value is not None}
