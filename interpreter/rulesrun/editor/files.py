"""Finds the rules files in a folder."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator

from rulesrun.check.sources import RULES

_NOT_THE_DESIGNERS = ("node_modules", "site-packages", "__pycache__")


def rules_files_under(folder: str, most_folders: int | None = None) -> Iterator[str]:
    """Leaves out hidden files and installed software."""
    for parent, folders, files in itertools.islice(os.walk(folder), most_folders):
        folders[:] = sorted(n for n in folders if n[0] != "." and n not in _NOT_THE_DESIGNERS)
        for name in sorted(files):
            path = os.path.normpath(os.path.join(parent, name))
            if name.lower().endswith(RULES) and name[0] != "." and os.path.isfile(path):
                yield path
