"""Fills a folder with an export, replacing the last one and touching nothing else."""

from __future__ import annotations

import hashlib
import os
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from rulesrun.syntax.diagnostics import Diagnostic, UsageError
from rulesrun.writing import patiently, write_file


def fill_folder(folder: Path, export: str, files: Mapping[str, bytes]) -> None:
    """`export` tells this one from others in the folder. Raises UsageError and OSError."""
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / f".rulesrun-{export}"
    made = set(record.read_text(errors="replace").split()) if record.is_file() else set()
    # A record holds no names, so whatever it says, it can't point outside the folder.
    ours = [path for path in folder.iterdir() if made and _is_among(path, made)]
    for path in (folder / name for name in files):
        if os.path.lexists(path) and not _is_among(path, made):
            message = f"`{path}` exists, and is not as this export made it."
            hint = "Name another folder with --out, or move that file."
            raise UsageError(Diagnostic(message, None, hint))
    new = {_fingerprint(name, content) for name, content in files.items()}
    # Should we be stopped half-way, the files of both exports are still known as ours.
    write_file(record, "\n".join(sorted(made | new)).encode())
    for path in ours:
        if path.name not in files:
            patiently(path.unlink)
    for name, content in files.items():
        write_file(folder / name, content)
    write_file(record, "\n".join(sorted(new)).encode())


def _is_among(path: Path, made: set[str]) -> bool:
    if path.is_symlink() or not path.is_file() or path.suffix not in (".png", ".json"):
        return False
    return _fingerprint(path.name, path.read_bytes()) in made


def _fingerprint(name: str, content: bytes) -> str:
    """With the name, so that a copy that the designer keeps is theirs."""
    # Some of macOS's disks store an accent as a separate mark.
    name = unicodedata.normalize("NFC", name).casefold()
    return hashlib.sha256(os.fsencode(name) + b"/" + content).hexdigest()
