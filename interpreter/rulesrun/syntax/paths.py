"""Telling files apart on disks that ignore letter case, as on Windows and macOS."""

from __future__ import annotations

import os
import unicodedata

FilePath = str | os.PathLike[str]


def is_same_file(one: FilePath, other: FilePath) -> bool:
    """Whether two paths lead to one file, or would if it were written."""
    one, other = os.path.realpath(one), os.path.realpath(other)
    # Some network drives give every file the same number, so the names must agree too.
    if _loosely(one) != _loosely(other):
        return False
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.normcase(one) == os.path.normcase(other)


def as_on_disk(path: str) -> str:
    """The same path, with each name in it spelt as its folder lists it."""
    folder, name = os.path.split(path)
    if not name:
        return path
    listed = (other for other in namesakes(path) if is_same_file(other, path))
    return os.path.join(as_on_disk(folder), os.path.basename(next(listed, path)))


def namesakes(path: str) -> list[str]:
    """What its folder holds under this name in any letter case, the very same spelling first."""
    folder, name = os.path.split(path)
    found = (other for other in names_in(folder) if _loosely(other) == _loosely(name))
    return [os.path.join(folder, other) for other in sorted(found, key=name.__ne__)]


def names_in(folder: str) -> list[str]:
    """Empty, if the folder can't be listed."""
    try:
        return sorted(os.listdir(folder or os.curdir))
    except OSError:
        return []


def _loosely(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
