"""Finds and reads the files that a game is made of. Nothing else in the checker touches a disk."""

from __future__ import annotations

import os
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from attrs import define, evolve, field

from rulesrun.syntax import editions, limits, workbooks
from rulesrun.syntax.decoding import decode, normalise
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Source,
    Span,
    UsageError,
    did_you_mean,
    mistake,
)
from rulesrun.syntax.paths import as_on_disk, is_same_file, namesakes
from rulesrun.syntax.workbooks import WORKBOOKS, Worksheet

RULES = ".rules"
TESTS = ".test.rules"
CARD_LISTS = (".csv", ".tsv", *WORKBOOKS)


def bundled_folder() -> Path:
    return Path(str(resources.files("rulesrun.games")))


def bundled_games() -> list[str]:
    return sorted(p.stem for p in bundled_folder().glob("*" + RULES) if not p.name.endswith(TESTS))


def find_game(name: str | os.PathLike[str]) -> str | None:
    """The path of the file or bundled game that a person means by `name`.

    `NAME` alone is the bundled game, so that it can be told from an edited copy, `NAME.rules`.
    """
    name = os.fspath(name)
    is_bare = not os.path.dirname(name)
    bundled = os.path.join(bundled_folder(), name.lower().removesuffix(RULES) + RULES)
    return next(filter(os.path.isfile, (name, *[bundled] * is_bare, name + RULES)), None)


def is_bundled(path: str) -> bool:
    return is_same_file(os.path.dirname(path), bundled_folder())


def holds_tests(path: str) -> bool:
    return path.lower().endswith(TESTS)


def rules_for(path: str | os.PathLike[str]) -> str:
    """The rules file that a file of tests belongs to. Any other path is left as it is."""
    path = os.fspath(path)
    return _in_any_case(path[: -len(TESTS)] + RULES) if holds_tests(path) else path


def tests_for(path: str) -> str:
    """The file of tests that belongs to a rules file, whether or not it has been written."""
    wanted = (path[: -len(RULES)] if path.lower().endswith(RULES) else path) + TESTS
    found = _in_any_case(wanted)
    # Where a disk tells `Fair.rules` from `fair.rules`, each has its own.
    return found if found == wanted or is_same_file(rules_for(found), path) else wanted


def own_tests_for(path: str) -> str:
    """Where a designer's tests of this game go. For a bundled game, that is the current folder."""
    if is_bundled(path) and os.path.isabs(path):
        return _in_any_case(os.path.basename(tests_for(path)))
    return tests_for(path)


def _in_any_case(path: str) -> str:
    return next(iter(namesakes(path)), path)


@define
class Sources:
    """The texts of a game's files.

    Texts given beforehand take the place of what is on disk. After a load it holds everything the
    game needs, so with `sealed` set it loads the same game on a machine that has none of the files.
    """

    main: str
    texts: dict[str, str] = field(factory=dict)
    # For each file: the names that it asked for, and the paths that they led to.
    links: dict[str, dict[str, str]] = field(factory=dict)
    sealed: bool = False
    edition: int = editions.LATEST
    # A designer's own file of tests for a bundled game.
    added_tests: str | None = None
    # The files whose encoding had to be guessed.
    guessed: dict[str, Source] = field(factory=dict, init=False)
    _worksheets: dict[str, list[Worksheet]] = field(factory=dict, init=False)

    @classmethod
    def of(cls, name: str | os.PathLike[str], texts: Mapping[str, str] | None = None) -> Sources:
        given = {os.path.normpath(path): text for path, text in (texts or {}).items()}
        path = os.path.normpath(name)
        found = path if path in given else find_game(name)
        if found is None:
            hint = did_you_mean(Path(path).stem, bundled_games())
            if os.path.isfile(path + ".txt"):
                hint = f"There is a `{path}.txt`. Your editor added the `.txt`: rename it."
            listing = f"The bundled games are {', '.join(bundled_games())}."
            message = f"I can't find the rules file `{path}`."
            raise UsageError(Diagnostic(message, None, hint or listing))
        return cls(os.path.normpath(found), given)

    @classmethod
    def for_testing(
        cls, name: str | os.PathLike[str], texts: Mapping[str, str] | None = None
    ) -> Sources:
        """`name` may also be a file of tests. With no rules beside it, it tests a bundled game."""
        name = os.fspath(name)
        rules = rules_for(name)
        given = {os.path.normpath(path) for path in texts or ()}
        is_written = holds_tests(name) and (os.path.normpath(name) in given or os.path.isfile(name))
        if is_written and os.path.normpath(rules) not in given and not os.path.isfile(rules):
            return cls._of_bundled_game(os.path.normpath(name), texts)
        sources = cls.of(rules, texts)
        if is_bundled(sources.main) and not os.path.dirname(name):
            own = own_tests_for(sources.main)
            if sources._exists(own) and not sources._exists(rules_for(own)):
                sources.added_tests = own
        elif holds_tests(name) and not sources.tests_beside(sources.main):
            message = f"I can't find the file of tests `{name}`."
            raise UsageError(Diagnostic(message, None, f"To test the game, name `{rules}`."))
        return sources

    @classmethod
    def _of_bundled_game(cls, tests: str, texts: Mapping[str, str] | None) -> Sources:
        game = os.path.basename(tests)[: -len(TESTS)]
        if game.lower() not in bundled_games():
            message = f"These tests have no game: there is no `{rules_for(tests)}`."
            hint = "Give them the name of their rules file, or of a bundled game, plus .test.rules."
            raise mistake(message, Span.at(Source(tests, ""), 1), hint)
        sources = cls.of(bundled_folder() / (game.lower() + RULES), texts)
        sources.added_tests = tests
        return sources

    def read(self, path: str, included_at: Span | None = None) -> Source:
        guess = self.guessed[path].guessed_encoding if path in self.guessed else ""
        if path not in self.texts:
            decoded = decode(self._read_bytes(path, included_at, limits.FILE_BYTES), path)
            self.texts[path], guess = decoded.text, decoded.guess
        source = _source(path, self.texts[path], included_at)
        if guess:
            source = self.guessed[path] = evolve(source, guessed_encoding=guess)
        return source

    def worksheets(self, path: str, asked_at: Span) -> list[Worksheet]:
        if path not in self._worksheets:
            if path in self.texts:
                self._worksheets[path] = workbooks.from_text(self.texts[path])
            else:
                data = self._read_bytes(path, asked_at, limits.WORKBOOK_BYTES)
                self._worksheets[path] = workbooks.open_workbook(data, asked_at)
                self.texts[path] = ""
        return self._worksheets[path]

    def read_worksheet(self, path: str, sheet: Worksheet, included_at: Span) -> Source:
        """A workbook's text is that of the sheets that the game uses, and no others."""
        if sheet.name not in (kept.name for kept in workbooks.from_text(self.texts[path])):
            self.texts[path] += workbooks.to_text([sheet])
        return evolve(_source(path, sheet.read(), included_at), sheet=sheet.name)

    def find_rules(self, name: str, asked_at: Span) -> str:
        file_name = name if name.lower().endswith(RULES) else name + RULES
        bundled = os.path.join(bundled_folder(), file_name.lower())
        return self._find(name, [_beside(asked_at, file_name), bundled], (RULES,), asked_at)

    def find_sheet(self, name: str, asked_at: Span) -> str:
        if not name.lower().endswith(CARD_LISTS):
            message = f"A card list's name must end in one of {', '.join(CARD_LISTS)}."
            hint = "In your spreadsheet program, save or export it as .xlsx or as CSV."
            raise mistake(message, asked_at, hint)
        return self._find(name, [_beside(asked_at, name)], CARD_LISTS, asked_at)

    def tests_beside(self, path: str) -> str | None:
        tests = tests_for(path)
        return self._as_known(tests) if self._exists(tests) else None

    def _as_known(self, path: str) -> str:
        """One file goes by one path, however a line spells it."""
        if self.sealed or path in self.texts:
            return path
        known = (other for other in (self.main, *self.texts) if is_same_file(other, path))
        return next(known, None) or as_on_disk(path)

    def _exists(self, path: str) -> bool:
        return path in self.texts or (not self.sealed and os.path.isfile(path))

    def _find(self, name: str, places: list[str], endings: tuple[str, ...], asked_at: Span) -> str:
        asker = asked_at.source.path
        links = self.links.setdefault(asker, {})
        if name in links and self._exists(links[name]):
            return links[name]
        found = [self._as_known(p) for p in map(os.path.normpath, places) if self._exists(p)]
        # A variant may share its file name with the bundled game that it extends.
        path = next((path for path in found if path != asker), found[0] if found else None)
        if path is None:
            nearby = (
                []
                if self.sealed
                else [p for end in endings for p in Path(asker).parent.glob("*" + end)]
            )
            known = [path.stem if RULES in endings else path.name for path in nearby]
            hint = did_you_mean(name, known + bundled_games() * (RULES in endings))
            raise mistake(
                f"I can't find `{name}`.", asked_at, hint or "Paths start from this file's folder."
            )
        real = path if path in self.texts else os.path.realpath(path)
        if not self.sealed and not real.lower().endswith(endings):
            raise mistake(
                f"`{name}` is a link to another kind of file.", asked_at, "Name the real file."
            )
        links[name] = path
        return path

    def _read_bytes(self, path: str, asked_at: Span | None, most: int) -> bytes:
        if self.sealed:
            raise mistake(f"`{path}` was not stored with this game.", asked_at)
        try:
            with open(path, "rb") as file:
                data = file.read(most + 1)
        except OSError as error:
            raise mistake(f"I can't read `{path}`: {error.strerror}.", asked_at) from None
        if len(data) > most:
            raise _too_large(path, asked_at, most)
        return data


def _beside(asked_at: Span, name: str) -> str:
    return os.path.join(os.path.dirname(asked_at.source.path), name.replace("\\", "/"))


def _source(path: str, text: str, included_at: Span | None) -> Source:
    if len(text) > limits.FILE_BYTES:
        raise _too_large(path, included_at, limits.FILE_BYTES)
    is_list = path.lower().endswith(CARD_LISTS)
    return Source(path, normalise(text, path, quotes=not is_list), included_at, is_list)


def _too_large(path: str, asked_at: Span | None, most: int) -> RulesError:
    return mistake(
        f"`{path}` is larger than {most:,} bytes.",
        asked_at or Span.at(Source(path, ""), 1),
        "Check that this is the right file.",
    )
