"""Follows a name through every game that shares it."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from rulesrun.check.sources import RULES, rules_for
from rulesrun.editor.analysis import Analysis
from rulesrun.editor.names import Meaning, Occurrence, occurrences
from rulesrun.editor.project import Project
from rulesrun.syntax.diagnostics import Span

Test = Callable[[Occurrence], bool]


@frozen
class Reach:
    """The occurrences, and the games and parts that hold any of them."""

    occurrences: list[Occurrence]
    games: list[str]


def means(meaning: Meaning) -> Test:
    return lambda found: found.meaning is not None and found.meaning.identity == meaning.identity


def reach(project: Project, path: str, is_wanted: Test) -> Reach:
    games = [rules_for(path), *project.dependants(path)]
    found: dict[Span, Occurrence] = {}
    # A match in an included file draws in every other game that includes it.
    for game in games:
        analysis = project.analysis(game)
        for file in _files_of(analysis):
            matches = [one for one in occurrences(analysis, file) if is_wanted(one)]
            found |= {one.span: one for one in matches}
            if matches and not project.is_installed(file):
                sharers = (rules_for(file), *project.dependants(file))
                games += [other for other in sharers if other not in games]
    return Reach(list(found.values()), games)


def _files_of(analysis: Analysis) -> list[str]:
    sources = analysis.sources
    linked = (path for links in sources.links.values() for path in links.values())
    rules = dict.fromkeys([sources.main, *(path for path in linked if path.endswith(RULES))])
    tests = map(sources.tests_beside, (sources.main, *analysis.merged.bases))
    return [*rules, *filter(None, tests)]
