"""Writes a file all or nothing: a full disk, an error or a crash leaves the old one whole."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from typing import BinaryIO, TypeVar

from rulesrun.syntax.paths import FilePath

T = TypeVar("T")

# On Windows, virus scanners, indexers and sync programs hold a new file open for a moment.
_PAUSES = (0.01, 0.03, 0.1, 0.2, 0.4)


def write_file(path: FilePath, content: bytes, is_private: bool = False) -> None:
    with replacing(path, is_private) as file:
        file.write(content)


@contextlib.contextmanager
def replacing(path: FilePath, is_private: bool = False) -> Iterator[BinaryIO]:
    """A draft that takes the file's place if the block ends well. Raises OSError.

    A file keeps its owner and permissions. With `is_private`, a new one is for this user alone.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device holds nothing to lose, and must not be replaced by a file.
        with open(path, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    if os.path.exists(target):
        # A rename would get past a file marked read-only, and find one open in Excel too late.
        patiently(lambda: open(target, "r+b").close())
    draft = os.path.join(os.path.dirname(target), f".rulesrun-{secrets.token_hex(6)}.tmp")
    mode = 0o600 if is_private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            _copy_permissions(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: os.replace(draft, target))
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)


def patiently(attempt: Callable[[], T]) -> T:
    """Python reports a file that another program holds open as a PermissionError."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return attempt()
        time.sleep(pause)
    return attempt()


def _copy_permissions(source: str, draft: str) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            status = os.stat(source)
            os.chown(draft, status.st_uid, status.st_gid)
    with contextlib.suppress(OSError):
        shutil.copymode(source, draft)
