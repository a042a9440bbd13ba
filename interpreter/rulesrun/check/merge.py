"""Joins a file with those it extends and uses, applying each `change` and `remove` in turn."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from attrs import define, evolve, field

from rulesrun.check.card_rows import fill_row, home_of, refuse_homeless
from rulesrun.check.line_edits import edited
from rulesrun.check.rule_cells import take_blocks
from rulesrun.check.sources import Sources
from rulesrun.check.tables import NamedRow, Sheet, needs_a_table, read_tables
from rulesrun.syntax import editions, limits, nodes
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Source,
    Span,
    did_you_mean,
    mistake,
)
from rulesrun.syntax.nodes import Declaration
from rulesrun.syntax.parser import File, Linked, parse
from rulesrun.syntax.tree import Cell, Name, Node, Opener, constructs, rewrite, walk, wording_of
from rulesrun.syntax.words import fold

_ROWS = ("card", "combo")
_REMOVABLE = (*dict.fromkeys([*(kind.keyword() for kind in constructs(nodes.Thing)), *_ROWS]),)
# A later file may say these again without `change`.
_REPLACED = (nodes.Title, nodes.Teaching)
_Kind = TypeVar("_Kind", bound=Declaration)

Key = tuple[str, str]
Phrases = tuple[nodes.Phrase, ...]


@define
class Merged:
    main: Source
    edition: int
    declarations: dict[Key, Declaration] = field(factory=dict)
    sheets: dict[Key, Sheet] = field(factory=dict)
    # The paths of the games that the main file extends, directly or not.
    bases: list[str] = field(factory=list)
    dropped_tests: list[tuple[str, str]] = field(factory=list)
    mistakes: list[Diagnostic] = field(factory=list)
    unread_words: set[str] = field(factory=set)
    # Then any unknown name may be one of its cards or columns.
    has_unread_sheet: bool = False
    removals: dict[str, Span] = field(factory=dict)
    # Each card that a variant took out: its deck, and the row that it had.
    removed_cards: dict[str, tuple[Key, NamedRow]] = field(factory=dict)
    # For each file that tests are inherited from, the `players` line that they were written for.
    inherited_from: dict[str, nodes.Seats | None] = field(factory=dict)
    # The `use` lines that bring in a file with tests, which are not this game's.
    uses_with_tests: list[Span] = field(factory=list)
    # The files whose encoding had to be guessed.
    guessed: list[Source] = field(factory=list)

    def is_inherited(self, test: nodes.Test) -> bool:
        return test.span.source.path in self.inherited_from

    def cards_of(self, deck: nodes.Deck) -> Sheet:
        """A removed card stays on with no copies, so that the rules may still speak of it."""
        sheet = self.sheets[key_of(deck)]
        removed = {
            key: row | {"count": Cell(row["name"].span, "0")}
            for key, (home, row) in self.removed_cards.items()
            if home == key_of(deck)
        }
        return evolve(sheet, rows=sheet.rows | removed)

    def of_kind(self, kind: type[_Kind]) -> list[_Kind]:
        return [found for found in self.declarations.values() if isinstance(found, kind)]


def merge(sources: Sources, with_tests: bool) -> Merged:
    main = sources.read(sources.main)
    merger = _Merger(sources, with_tests, Merged(main, sources.edition))
    merger.add_file(main, is_game=True)
    merger.settle_cards(is_last=True)
    if with_tests and sources.added_tests:
        merger.add_tests(sources.read(sources.added_tests), may_replace=True)
    merger.merged.guessed = list(sources.guessed.values())
    return merger.merged


def phrases_beside(sources: Sources) -> Linked:
    """For reading one file by itself. A file that can't be read brings in nothing."""
    merger = _Merger(sources, False, Merged(Source(sources.main, ""), sources.edition))

    def linked(link: nodes.Link) -> Phrases:
        try:
            return merger.include(link)
        except (RulesError, RecursionError):
            return ()

    return linked


def key_of(declaration: Declaration) -> Key:
    if isinstance(declaration, nodes.Rule):
        # Only in a removal is what follows a colon part of the wording.
        parts = declaration.contents()[: len(declaration.written)]
        if declaration.edit == "remove" and isinstance(declaration, Opener):
            parts += declaration.body
        wordings = (wording_of(part) for part in parts if isinstance(part, Node))
        return declaration.word, " if ".join(wordings)
    if isinstance(declaration, nodes.Advice):
        return declaration.word, wording_of(declaration.value)
    return declaration.word, declaration.own_name.key if declaration.own_name else ""


@define
class _Merger:
    sources: Sources
    with_tests: bool
    merged: Merged
    _open: list[str] = field(factory=list)
    _seen: dict[str, Phrases] = field(factory=dict)
    # The `card` blocks that are not yet in a table, as their deck may be declared below them.
    _unsettled: list[nodes.OneCard] = field(factory=list)

    def add_file(self, source: Source, is_game: bool) -> Phrases:
        identity = os.path.abspath(source.path)
        if identity in self._open:
            raise mistake(
                f"`{source.path}` ends up including itself.",
                source.included_at,
                "Move what the files share to a third file, and `use` that from both.",
            )
        if identity in self._seen:
            return self._seen[identity]
        if len(self._seen) >= limits.FILES:
            message = f"This game is made of more than {limits.FILES} files."
            raise mistake(message, source.included_at, "Join some of them.")
        self._seen[identity] = ()
        self._open.append(identity)
        file = self._parse(source, self.include)
        declarations, self._seen[identity] = file.declarations, file.phrases
        for declaration in declarations:
            if isinstance(declaration, nodes.Link):
                continue
            if not declaration.is_about(nodes.Test) or (is_game and self.with_tests):
                self._apply_each(declaration)
        self.settle_cards()
        if self.with_tests:
            self._find_tests(
                source, is_game, any(found.is_about(nodes.Test) for found in declarations)
            )
        self._open.pop()
        return file.phrases

    def settle_cards(self, is_last: bool = False) -> None:
        merged = self.merged
        decks = [(deck, merged.sheets[key_of(deck)]) for deck in merged.of_kind(nodes.Deck)]
        waiting, self._unsettled = self._unsettled, []
        for block in waiting:
            with self._recovering(block):
                if sheet := home_of(block, decks):
                    fill_row(block, sheet)
                    merged.removed_cards.pop(block.name.key, None)
                elif not is_last:
                    self._unsettled.append(block)
                else:
                    merged.declarations.pop(key_of(block), None)
                    if not merged.has_unread_sheet and block.name.key not in merged.unread_words:
                        refuse_homeless(block, decks)
        for deck, sheet in decks if is_last else ():
            with self._recovering(deck):
                if not sheet.headers:
                    del merged.declarations[key_of(deck)]
                    raise RulesError() if merged.unread_words else needs_a_table(deck)

    def _parse(self, source: Source, linked: Linked) -> File:
        file = parse(source, linked)
        self.merged.mistakes += file.mistakes
        self.merged.unread_words |= file.unread_words
        return file

    def _find_tests(self, source: Source, is_game: bool, has_inline_tests: bool) -> None:
        tests = self.sources.tests_beside(source.path)
        if not is_game:
            if source.included_at and (tests or has_inline_tests):
                self.merged.uses_with_tests.append(source.included_at)
            return
        if tests:
            self.add_tests(self.sources.read(tests))
        if source != self.merged.main:
            seats = next(iter(self.merged.of_kind(nodes.Seats)), None)
            self.merged.inherited_from |= dict.fromkeys(filter(None, (source.path, tests)), seats)

    def add_tests(self, source: Source, may_replace: bool = False) -> None:
        """`may_replace` allows for an edited copy of a bundled game's file of tests."""
        earlier = dict(self.merged.declarations) if may_replace else {}
        for declaration in self._parse(source, lambda link: ()).declarations:
            if declaration.is_about(nodes.Test, nodes.Define):
                if earlier.pop(key_of(declaration), None):
                    declaration = replace(declaration, edit=declaration.edit or "change")
                self._apply_each(declaration)
            else:
                message = "A file of tests holds only tests, and `define` lines for them."
                hint = "It belongs to the rules file of the same name. Put rules there."
                self.merged.mistakes.append(Diagnostic(message, declaration.span, hint))

    def include(self, link: nodes.Link) -> Phrases:
        name = link.file
        try:
            path = self.sources.find_rules(name.value, name.span)
            source = self.sources.read(path, link.span)
        except RulesError as error:
            raise RulesError(*self.merged.mistakes, *error.diagnostics) from None
        if isinstance(link, nodes.Extends):
            self.merged.bases.append(path)
        return self.add_file(source, is_game=isinstance(link, nodes.Extends))

    def _apply_each(self, declaration: Declaration) -> None:
        singles = [declaration]
        if isinstance(declaration, nodes.Held):
            singles = [replace(declaration, names=(name,)) for name in declaration.names]
        for single in singles:
            with self._recovering(single):
                self._apply(single)

    @contextmanager
    def _recovering(self, declaration: Declaration) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            self.merged.mistakes += error.diagnostics
            if declaration.own_name and declaration.edit != "remove":
                self.merged.unread_words.add(declaration.own_name.key)
            self.merged.has_unread_sheet |= _has_card_list(declaration)
            cells = (node for node in walk(declaration) if isinstance(node, Cell))
            self.merged.unread_words.update(fold(cell.text) for cell in cells)

    def _apply(self, new: Declaration) -> None:
        declarations, sheets = self.merged.declarations, self.merged.sheets
        key = key_of(new)
        if isinstance(new, nodes.Removal):
            self._remove(new, key)
        elif new.edit == "remove":
            del declarations[self._existing(new, key)]
        elif new.edit == "change" and (key in declarations or not isinstance(new, nodes.OneCard)):
            old_key = self._existing(new, key)
            declarations[old_key] = _changed(declarations[old_key], new)
            if isinstance(new, nodes.Tabled) and (new.tables or _has_card_list(new)):
                sheets[key] = read_tables(new, self.sources, sheets[key])
        else:
            old = declarations.get(key)
            if old and isinstance(new, nodes.Rule):
                key = (key[0], f"{key[1]} #{len(declarations)}")
            elif old and (not isinstance(new, _REPLACED) or old.span.source == new.span.source):
                raise _declared_twice(old, new, key)
            if isinstance(new, nodes.Tabled):
                sheets[key] = read_tables(new, self.sources)
            declarations[key] = new
        if isinstance(new, nodes.OneCard) and not new.is_in_a_cell:
            self._unsettled.append(new)
        if isinstance(new, nodes.Deck) and isinstance(deck := declarations[key], nodes.Deck):
            for card in sheets[key].rows:
                self.merged.removed_cards.pop(card, None)
            deck, phrases = replace(deck, edit=new.edit), self._seen[self._open[-1]]
            for block in take_blocks(deck, sheets[key], phrases, self.merged.mistakes):
                self._apply_each(block)

    def _remove(self, removal: nodes.Removal, key: Key) -> None:
        name, word = removal.name, removal.word
        if word not in _REMOVABLE:
            message = f"`{word}` is not a kind of thing that can be removed."
            hint = f"After `remove` comes one of: {', '.join(_REMOVABLE)}."
            raise mistake(message, removal.span, hint)
        self.merged.removals[name.key] = removal.span
        self.settle_cards()
        if word in _ROWS:
            self._remove_row(word, name)
            return
        key = self._existing(removal, key)
        if removal.is_about(nodes.Test):
            if removal.reason is None:
                hint = 'Add: because "what your variant does instead".'
                raise mistake("Say why this test no longer applies.", removal.span, hint)
            self.merged.dropped_tests.append((name.text, removal.reason.value))
        del self.merged.declarations[key]
        self.merged.sheets.pop(key, None)

    def _remove_row(self, kind: str, name: Name) -> None:
        sheets = {key: s for key, s in self.merged.sheets.items() if key[0] == f"{kind}s"}
        homes = [key for key, sheet in sheets.items() if name.key in sheet.rows]
        for home in homes:
            row = sheets[home].rows.pop(name.key)
            if kind == "card" and self.merged.edition > editions.FIRST:
                self.merged.removed_cards[name.key] = home, row
        if not homes:
            known = (row["name"].text for sheet in sheets.values() for row in sheet.rows.values())
            message = f"There is no {kind} called `{name.text}` to remove."
            raise mistake(message, name.span, did_you_mean(name.text, known))

    def _existing(self, edit: Declaration, key: Key) -> Key:
        if any(
            other[0] == key[0] and other[1].startswith(key[1] + " #")
            for other in self.merged.declarations
            if isinstance(edit, nodes.Rule)
        ):
            hint = "In the base game, join them or give each its own `if`."
            raise mistake("Several rules are worded like this.", edit.span, hint)
        if key in self.merged.declarations:
            return key
        word, wanted = key
        known = [name for kind, name in self.merged.declarations if kind == word]
        if wanted in self.merged.unread_words:
            raise RulesError()
        what = f"`{word} {edit.own_name.text}`" if edit.own_name else "rule worded like this"
        hint = did_you_mean(wanted, known)
        if fuller := [name for name in known if name.startswith(wanted + " if ")]:
            hint = f"Write its `if` too: {fuller[0]}"
        if not hint and edit.edit == "change":
            hint = "To add something new, leave out `change`."
        span = (edit.own_name or edit).span
        raise mistake(f"There is no {what} to {edit.edit}.", span, hint)


def _has_card_list(declaration: Declaration) -> bool:
    return isinstance(declaration, nodes.Deck) and declaration.file is not None


def _declared_twice(old: Declaration, new: Declaration, key: Key) -> RulesError:
    what = f"{key[0]} {new.own_name.text}" if new.own_name else key[0]
    is_same_file = old.span.source == new.span.source
    hint = "Keep one of them." if is_same_file else "To replace it, start this line with `change`."
    span = (new.own_name or new).span
    return mistake(f"`{what}` is already declared, at {old.span}.", span, hint)


def _changed(old: Declaration, new: Declaration) -> Declaration:
    """The new declaration, with `as before` standing for the old one's lines or value."""
    if isinstance(old, nodes.Deck) and isinstance(new, nodes.Deck):
        return replace(old, traits=(*old.traits, *new.traits))
    if isinstance(old, nodes.Combos) and isinstance(new, nodes.Combos):
        return replace(old, traits=new.traits or old.traits)

    if isinstance(old, nodes.OneCard) and isinstance(new, nodes.OneCard):
        # Its columns and its text are in its row.
        is_row_only = all(isinstance(line, nodes.Description) for line in new.body)
        if is_row_only and (new.body or new.cells):
            return old

    def previous(node: Node) -> Node | None:
        match node, old:
            case nodes.AsBefore(), Opener(body=body):
                return nodes.EarlierLines(node.span, body)
            case nodes.Previous(), nodes.Define() | nodes.Score() | nodes.WinnerList() as valued:
                return nodes.Group(node.span, valued.value) if type(old) is type(new) else None
        return None

    changed: Declaration = rewrite(edited(old, new), previous)
    if next(islice(walk(changed), limits.LINES, None), None):
        message = "With all that `as before` stands for, this is too long."
        raise mistake(message, new.span, "Move the shared lines to a `phase` or a `define`.")
    return changed
