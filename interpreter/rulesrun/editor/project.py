"""The files that an editor has open, the files around them, and which includes which."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path

from attrs import define, evolve, field

from rulesrun.check.context import Context
from rulesrun.check.sources import RULES, Sources, bundled_folder, rules_for
from rulesrun.editor.analysis import Analysis, analyse
from rulesrun.editor.files import rules_files_under
from rulesrun.syntax import limits
from rulesrun.syntax.decoding import decode
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span

# Someone may open their whole home folder.
_MOST_FOLDERS = 2_000
_LINK = re.compile(r'(?im)^[ \t]*(extends|use)[ \t]*["\u201c]([^"\u201d\n]+)["\u201d]')


@define
class Project:
    """The files as they stand at one moment: make a new one after any change."""

    folders: list[str]
    buffers: dict[str, str]
    _texts: dict[str, str] = field(factory=dict, init=False)
    _analyses: dict[str, Analysis] = field(factory=dict, init=False)
    _includers: dict[str, dict[str, list[tuple[str, str]]]] = field(factory=dict, init=False)

    def with_texts(self, texts: dict[str, str]) -> Project:
        return Project(self.folders, self.buffers | texts)

    def text(self, path: str) -> str:
        """As it was typed. Empty, if it can't be read."""
        if path in self.buffers:
            return self.buffers[path]
        if path not in self._texts:
            self._texts[path] = ""
            with contextlib.suppress(OSError, RulesError), open(path, "rb") as file:
                self._texts[path] = decode(file.read(limits.FILE_BYTES), path).text
        return self._texts[path]

    def is_installed(self, path: str) -> bool:
        """Whether it is a bundled game, unless its source folder is what the editor has open."""
        bundled = bundled_folder().resolve()
        is_source = not {"site-packages", "dist-packages"} & set(bundled.parts) and any(
            bundled.is_relative_to(Path(folder).resolve()) for folder in self.folders
        )
        return Path(path).resolve().is_relative_to(bundled) and not is_source

    def analysis(self, path: str) -> Analysis:
        path = rules_for(path)
        if path not in self._analyses:
            is_used = any(word == "use" for _, word in self._included_by(path).get(path, ()))
            self._analyses[path] = analyse(path, self.buffers, is_used)
        return self._analyses[path]

    def analyses(self, path: str) -> list[Analysis]:
        """The best first: a shared part is understood most fully within a game that uses it."""
        own = self.analysis(path)
        users = map(self.analysis, self.dependants(path) if own.is_part else ())
        game = next((user for user in users if not user.is_part), None)
        return [game, own] if game else [own]

    def context_while_typing(self, path: str, lines: list[str], line: int) -> Context:
        """The names in reach. A half-typed row would spoil its table, so it is left out."""
        project = self
        if lines[line - 1].lstrip().startswith("|"):
            project = self.with_texts({path: "\n".join(lines[: line - 1] + lines[line:])})
        return project.analyses(path)[0].context

    def dependants(self, path: str) -> list[str]:
        """The rules files that extend or use this one, directly or not. Open ones come first."""
        includers = self._included_by(path)
        found = [rules_for(path)]
        for included in found:
            for other, _ in includers.get(included, ()):
                if other not in found:
                    found.append(other)
        return sorted(found[1:], key=lambda other: other not in self.buffers)

    def diagnostics(self, path: str) -> list[Diagnostic]:
        """All placed in this file. A mistake in an included one goes on the line including it."""
        own = self.analysis(path)
        if own.is_part:
            in_games = (found for game in self.analyses(path) for found in game.mistakes)
            findings = [*own.mistakes, *(found for found in in_games if _is_in(found, path))]
        else:
            findings = own.findings
        placed: dict[object, Diagnostic] = {}
        for finding in findings:
            if _is_in(finding, path):
                placed[finding.span, finding.message] = finding
            elif finding.severity == "error" and (link := _link_to(finding.span, path)):
                where = finding.span and f"{os.path.basename(str(finding.span))}: "
                moved = evolve(finding, message=f"{where or ''}{finding.message}", span=link)
                placed.setdefault(link, moved)
        return list(placed.values())

    def _included_by(self, path: str) -> dict[str, list[tuple[str, str]]]:
        """For each file near `path`: the files that name it, and with which word."""
        folder = os.path.dirname(rules_for(path))
        if folder not in self._includers:
            includers = self._includers[folder] = {}
            sources = Sources(path, dict(self.buffers))
            for other in self._files_near(folder):
                asked_at = Span.at(Source(other, ""), 1)
                for word, name in _LINK.findall(self.text(other).lstrip("\ufeff")):
                    with contextlib.suppress(RulesError):
                        included = sources.find_rules(name, asked_at)
                        includers.setdefault(included, []).append((other, word.lower()))
        return self._includers[folder]

    def _files_near(self, folder: str) -> list[str]:
        found = [path for path in self.buffers if path.endswith(RULES)]
        found += rules_files_under(folder, 1)
        if not any(Path(folder).is_relative_to(root) for root in self.folders):
            # Shared parts tend to live one folder below their games.
            found += rules_files_under(os.path.dirname(folder), 1)
        for root in self.folders:
            found += rules_files_under(root, _MOST_FOLDERS)
        return list(dict.fromkeys(found))


def _is_in(finding: Diagnostic, path: str) -> bool:
    return finding.span is not None and finding.span.source.path == path


def _link_to(span: Span | None, path: str) -> Span | None:
    top = Span.at(Source(path, ""), 1)
    if span is None:
        return top
    while span and span.source.path != path:
        span = span.source.included_at
    # Tests can't be checked until their game is right.
    return span or (top if path != rules_for(path) else None)
