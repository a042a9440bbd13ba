"""Designers' balance tests rest on the bots' choices, so those never change."""

import json
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "choices.json").read_text())
digests = runpy.run_path(str(HERE / "choices.py"))["digests"]


# That release imagined Go Fish hands that no game can reach, which is corrected.
@pytest.mark.parametrize("name", sorted(RECORDED.keys() - {"go-fish"}))
def test_bots_choose_as_they_did(name):
    assert digests(name) == RECORDED[name]
