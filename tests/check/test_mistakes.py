"""Each file in mistakes/ has one slip that a designer might make, and its message beside it.

After changing a message: RULESRUN_UPDATE=1 pytest tests/check/test_mistakes.py, and read the diff.
"""

import os
import re
from pathlib import Path

import pytest

import rulesrun

FOLDER = Path(__file__).parent / "mistakes"
CASES = sorted(path.stem for path in FOLDER.glob("*.rules") if path.stem != "base")
SEVERAL = {"empty-file": 3, "several-mistakes": 3, "warning-unused-things": 4}
JARGON = re.compile(r"token|terminal|pars(e|ing)|lark|traceback|\$END|\b[A-Z]+_[A-Z]+\b", re.I)


@pytest.fixture(autouse=True)
def _in_the_folder(monkeypatch):
    monkeypatch.chdir(FOLDER)


def test_the_base_is_clean():
    assert rulesrun.check_file("base.rules") == []


@pytest.mark.parametrize("name", CASES)
def test_message(name):
    found = rulesrun.check_file(f"{name}.rules")
    severity = "warning" if name.startswith("warning") else "error"
    found = [finding for finding in found if finding.severity == severity]
    text = "\n\n".join(map(str, found)).replace(os.sep, "/") + "\n"
    snapshot = FOLDER / f"{name}.txt"
    if os.environ.get("RULESRUN_UPDATE"):
        snapshot.write_text(text, "utf-8")
    assert text == snapshot.read_text("utf-8")
    assert len(found) == SEVERAL.get(name, 1)
    for finding in found:
        assert finding.span
        assert finding.hint
        assert not JARGON.search(finding.message + finding.hint)
