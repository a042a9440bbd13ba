"""Lets pytest run designers' tests. Pytest imports this on every run, so it loads nothing more
until it meets a file of tests."""

from __future__ import annotations

import re
from pathlib import Path

import pytest

_INLINE_TEST = re.compile(rb"^(?:(?:change|remove)\s+)?test\s*[\"\x80-\xff]", re.I | re.M)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".rules":
        return None
    if not file_path.name.endswith(".test.rules") and not _has_inline_tests(file_path):
        return None
    from rulesrun.scenarios.pytest_items import RulesFile

    return RulesFile.from_parent(parent, path=file_path)


def _has_inline_tests(path: Path) -> bool:
    """Other tools have `.rules` files too. This looks at bytes, so that any encoding will do."""
    try:
        data = path.read_bytes()
    except OSError:
        return False
    plain = data.replace(b"\0", b"").replace(b"\r", b"\n").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return bool(_INLINE_TEST.search(plain))
