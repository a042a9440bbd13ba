"""Joins a file with those it extends and uses, applying each `change` and `remove` in turn."""

from __future__ import annotations

import os
from itertools import islice

from attrs import define, evolve, field

from rulesrun.check.sources import Sources
from rulesrun.check.tables import NamedRow, Sheet, read_tables
from rulesrun.syntax import editions, limits
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Source,
    Span,
    did_you_mean,
    mistake,
)
from rulesrun.syntax.parser import parse
from rulesrun.syntax.tree import (
    Cell,
    Command,
    Declaration,
    Name,
    Node,
    Operation,
    Phrase,
    rewrite,
    walk,
    wording_of,
)
from rulesrun.syntax.words import fold

# The word that a designer writes for each kind of named thing.
_WORDS = {"deck": "cards", "name_list": "names", "zones": "zone", "counters": "counter"}
_WORDS |= {"winner_ranking": "winner", "winner_list": "winner", "title": "game", "seats": "players"}
_REMOVABLE = ("cards", "combos", "zone", "counter", "option", "names", "define", "phase", "action")
_REMOVABLE_TOO = ("reaction", "event", "test", "card", "combo")
_RULES = ("trigger", "instead", "always", "ending", "final_round")

Key = tuple[str, str]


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
    inherited_from: dict[str, Declaration | None] = field(factory=dict)
    # The `use` lines that bring in a file with tests, which are not this game's.
    uses_with_tests: list[Span] = field(factory=list)
    # The files whose encoding had to be guessed.
    guessed: list[Source] = field(factory=list)

    def is_inherited(self, test: Declaration) -> bool:
        return test.span.source.path in self.inherited_from

    def cards_of(self, deck: Declaration) -> Sheet:
        """A removed card stays on with no copies, so that the rules may still speak of it."""
        sheet = self.sheets[key_of(deck)]
        removed = {
            key: row | {"count": Cell(row["name"].span, "0")}
            for key, (home, row) in self.removed_cards.items()
            if home == key_of(deck)
        }
        return evolve(sheet, rows=sheet.rows | removed)

    def of_kind(self, *kinds: str) -> list[Declaration]:
        return [found for found in self.declarations.values() if found.kind in kinds]


def merge(sources: Sources, with_tests: bool) -> Merged:
    main = sources.read(sources.main)
    merger = _Merger(sources, with_tests, Merged(main, sources.edition))
    merger.add_file(main, is_game=True)
    if with_tests and sources.added_tests:
        merger.add_tests(sources.read(sources.added_tests), may_replace=True)
    merger.merged.guessed = list(sources.guessed.values())
    return merger.merged


def key_of(declaration: Declaration) -> Key:
    word = _WORDS.get(declaration.kind, declaration.kind)
    if declaration.kind in _RULES:
        # A rule has no name but its own first line.
        return word, " if ".join(wording_of(part) for part in declaration.parts if part)
    return word, declaration.name.key if declaration.name else ""


@define
class _Merger:
    sources: Sources
    with_tests: bool
    merged: Merged
    _open: list[str] = field(factory=list)
    _seen: set[str] = field(factory=set)

    def add_file(self, source: Source, is_game: bool) -> None:
        identity = os.path.abspath(source.path)
        if identity in self._open:
            raise mistake(
                f"`{source.path}` ends up including itself.",
                source.included_at,
                "Move what the files share to a third file, and `use` that from both.",
            )
        if identity in self._seen:
            return
        if len(self._seen) >= limits.FILES:
            message = f"This game is made of more than {limits.FILES} files."
            raise mistake(message, source.included_at, "Join some of them.")
        self._seen.add(identity)
        self._open.append(identity)
        declarations = self._parse(source)
        for link in (found for found in declarations if found.kind in ("extends", "use")):
            self._include(link)
        for declaration in declarations:
            if declaration.kind in ("extends", "use"):
                continue
            if declaration.kind != "test" or (is_game and self.with_tests):
                self._apply_each(declaration)
        if self.with_tests:
            self._find_tests(source, is_game, any(found.kind == "test" for found in declarations))
        self._open.pop()

    def _parse(self, source: Source) -> tuple[Declaration, ...]:
        file = parse(source)
        self.merged.mistakes += file.mistakes
        self.merged.unread_words |= file.unread_words
        return file.declarations

    def _find_tests(self, source: Source, is_game: bool, has_inline_tests: bool) -> None:
        tests = self.sources.tests_beside(source.path)
        if not is_game:
            if source.included_at and (tests or has_inline_tests):
                self.merged.uses_with_tests.append(source.included_at)
            return
        if tests:
            self.add_tests(self.sources.read(tests))
        if source != self.merged.main:
            seats = next(iter(self.merged.of_kind("seats")), None)
            self.merged.inherited_from |= dict.fromkeys(filter(None, (source.path, tests)), seats)

    def add_tests(self, source: Source, may_replace: bool = False) -> None:
        """`may_replace` allows for an edited copy of a bundled game's file of tests."""
        earlier = dict(self.merged.declarations) if may_replace else {}
        for declaration in self._parse(source):
            if declaration.kind in ("test", "define"):
                if earlier.pop(key_of(declaration), None):
                    declaration = evolve(declaration, edit=declaration.edit or "change")
                self._apply_each(declaration)
            else:
                message = "A file of tests holds only tests, and `define` lines for them."
                hint = "It belongs to the rules file of the same name. Put rules there."
                self.merged.mistakes.append(Diagnostic(message, declaration.span, hint))

    def _include(self, link: Declaration) -> None:
        name = link.parts[0]
        try:
            path = self.sources.find_rules(name.value, name.span)
            source = self.sources.read(path, link.span)
        except RulesError as error:
            raise RulesError(*self.merged.mistakes, *error.diagnostics) from None
        if link.kind == "extends":
            self.merged.bases.append(path)
        self.add_file(source, is_game=link.kind == "extends")

    def _apply_each(self, declaration: Declaration) -> None:
        singles = [declaration]
        if declaration.kind in ("zones", "counters"):
            holder, names, *rest = declaration.parts
            singles = [evolve(declaration, name=name, parts=(holder, *rest)) for name in names]
        for single in singles:
            try:
                self._apply(single)
            except RulesError as error:
                self.merged.mistakes += error.diagnostics
                if single.name and single.edit != "remove":
                    self.merged.unread_words.add(single.name.key)
                self.merged.has_unread_sheet |= single.kind == "deck" and bool(single.parts[0])
                cells = (cell for table in single.tables for row in table for cell in row)
                self.merged.unread_words.update(fold(cell.text) for cell in cells)

    def _apply(self, new: Declaration) -> None:
        declarations, sheets = self.merged.declarations, self.merged.sheets
        key = key_of(new)
        if new.edit == "remove":
            self._remove(new, key)
        elif new.edit == "change":
            old_key = self._existing(new, key)
            declarations[old_key] = _changed(declarations[old_key], new)
            if old_key in sheets and (new.tables or (new.kind == "deck" and new.parts[0])):
                sheets[key] = read_tables(new, self.sources, sheets[key])
        else:
            old = declarations.get(key)
            if old and new.kind in _RULES:
                key = (key[0], f"{key[1]} #{len(declarations)}")
            elif old and (new.kind != "title" or old.span.source == new.span.source):
                raise _declared_twice(old, new, key)
            if new.kind in ("deck", "combos"):
                sheets[key] = read_tables(new, self.sources)
            declarations[key] = new
        if new.kind == "deck" and key in sheets:
            for card in sheets[key].rows:
                self.merged.removed_cards.pop(card, None)

    def _remove(self, removal: Declaration, key: Key) -> None:
        name = removal.name
        if name and removal.kind not in _REMOVABLE + _REMOVABLE_TOO:
            kinds = ", ".join(_REMOVABLE + _REMOVABLE_TOO)
            message = f"`{removal.kind}` is not a kind of thing that can be removed."
            raise mistake(message, removal.span, f"After `remove` comes one of: {kinds}.")
        if name:
            self.merged.removals[name.key] = removal.span
        if name and removal.kind in ("card", "combo"):
            self._remove_row(removal.kind, name)
            return
        key = self._existing(removal, key)
        if name and removal.kind == "test":
            if removal.parts[0] is None:
                hint = 'Add: because "what your variant does instead".'
                raise mistake("Say why this test no longer applies.", removal.span, hint)
            self.merged.dropped_tests.append((name.text, removal.parts[0].value))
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
            if edit.kind in _RULES
        ):
            hint = "In the base game, join them or give each its own `if`."
            raise mistake("Several rules are worded like this.", edit.span, hint)
        if key in self.merged.declarations:
            return key
        word, wanted = key
        known = [name for kind, name in self.merged.declarations if kind == word]
        if wanted in self.merged.unread_words:
            raise RulesError()
        what = f"`{word} {edit.name.text}`" if edit.name else "rule worded like this"
        hint = did_you_mean(wanted, known)
        if fuller := [name for name in known if name.startswith(wanted + " if ")]:
            hint = f"Write its `if` too: {fuller[0]}"
        if not hint and edit.edit == "change":
            hint = "To add something new, leave out `change`."
        span = edit.name.span if edit.name else edit.span
        raise mistake(f"There is no {what} to {edit.edit}.", span, hint)


def _declared_twice(old: Declaration, new: Declaration, key: Key) -> RulesError:
    what = f"{key[0]} {new.name.text}" if new.name else key[0]
    is_same_file = old.span.source == new.span.source
    hint = "Keep one of them." if is_same_file else "To replace it, start this line with `change`."
    span: Span = new.name.span if new.name else new.span
    return mistake(f"`{what}` is already declared, at {old.span}.", span, hint)


def _changed(old: Declaration, new: Declaration) -> Declaration:
    """The new declaration, with `as before` standing for the old one's lines or value."""
    if new.kind == "deck":
        return evolve(old, parts=(*old.parts, *new.parts[1:]))
    if new.kind == "combos":
        return evolve(old, parts=new.parts or old.parts)

    def previous(node: Node) -> Node | None:
        if isinstance(node, Command) and node.verb == "as_before":
            return Command(node.span, "block", body=old.body)
        has_value = old.kind == new.kind and old.kind in ("define", "score", "winner_list")
        if isinstance(node, Phrase) and node.words == "previous" and has_value:
            return Operation(node.span, "group", (old.parts[-1],))
        return None

    changed = evolve(new, parts=rewrite(new.parts, previous), body=rewrite(new.body, previous))
    if next(islice(walk(changed), limits.LINES, None), None):
        message = "With all that `as before` stands for, this is too long."
        raise mistake(message, new.span, "Move the shared lines to a `phase` or a `define`.")
    return changed
