"""Lets pytest run designers' tests. Pytest imports this on every run, so it loads nothing more
until it meets a `.rules` file."""

from __future__ import annotations

import re
from pathlib import Path

import pytest

# Other tools, such as udev and Firestore, have `.rules` and `.test.rules` files too.
_TEST = re.compile(r'^[ \t]*(?:(?:change|remove)\s+)?test\s*["\u201c-\u201f]', re.I | re.M)
_VARIANT = re.compile(r'^[ \t]*extends\s*["\u201c-\u201f]', re.I | re.M)
_GAME = re.compile(rf"^[ \t]*players\s+[0-9]|{_VARIANT.pattern}", re.I | re.M)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".rules":
        return None
    game = file_path.with_name(file_path.name.replace(".test.rules", ".rules"))
    has_tests = _holds(file_path, _TEST) or _holds(file_path, _VARIANT)
    # Beside a game, even a file of tests in which none can be made out must be heard from.
    if not has_tests and not (game != file_path and _holds(game, _GAME)):
        return None
    from rulesrun.scenarios.pytest_items import RulesFile

    return RulesFile.from_parent(parent, path=file_path)


def _holds(path: Path, line: re.Pattern[str]) -> bool:
    from rulesrun.syntax.decoding import decode
    from rulesrun.syntax.diagnostics import RulesError

    try:
        return bool(line.search(decode(path.read_bytes(), str(path)).text.replace("\r", "\n")))
    except (OSError, RulesError):
        return False
