"""Compiled modules on disk. Losing or damaging one costs only the time to compile it again."""

from __future__ import annotations

import contextlib
import hashlib
import os
import platform
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import attrs
import platformdirs

from rulesrun.native.image import Image
from rulesrun.writing import write_file

MOST_BYTES = 200 << 20
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    chosen = os.environ.get("RULESRUN_COMPILED")
    return Path(chosen) if chosen else platformdirs.user_cache_path("rulesrun") / "compiled"


def key(entries: Sequence[Any], static: Image, sources: Mapping[str, str], stressed: bool) -> str:
    """Changes with all that the translation depends on, and is quick to work out without it."""
    functions = [*entries, *[held for held, _ in static.functions]]
    classes = list(static.types.constants)
    packages = {(each.__module__ or "").partition(".")[0] for each in (*functions, *classes, key)}
    facts = [
        # wasmtime itself refuses a module made by another of its versions.
        (platform.machine(), sys.version, stressed),
        [(each.__module__, each.__qualname__) for each in (*functions, *classes)],
        [(each.__code__.co_filename, each.__code__.co_firstlineno) for each in functions],
        sorted(sources.items()),
        list(_module_constants(functions, packages, set(map(id, static.objects.values())))),
    ]
    digest = hashlib.sha256(repr(facts).encode() + static.data)
    for path in _source_files(functions, packages):
        with contextlib.suppress(OSError):
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _source_files(functions: list[Any], packages: set[str]) -> list[Path]:
    files = {Path(file) for each in functions if (file := each.__globals__.get("__file__"))}
    for name in packages:
        package = sys.modules.get(name)
        if file := getattr(package, "__file__", None):
            files.add(Path(file))
            files.update(Path(file).parent.rglob("*.py") if hasattr(package, "__path__") else ())
    return sorted(files)


def _module_constants(functions: list[Any], packages: set[str], seen: set[int]) -> Iterator[object]:
    """Their values may have been set from outside the source."""
    spaces = [each.__globals__ for each in functions]
    for names in spaces:
        if id(names) in seen:
            continue
        seen.add(id(names))
        for name, value in list(names.items()):
            if (content := _content(value, seen)) is not None:
                yield name, content
            if isinstance(value, FunctionType | type | ModuleType):
                home = value.__name__ if isinstance(value, ModuleType) else value.__module__
                if home in sys.modules and home.partition(".")[0] in packages:
                    spaces.append(vars(sys.modules[home]))


def _content(value: Any, seen: set[int]) -> object:
    if isinstance(value, int | float):
        return value
    if isinstance(value, FunctionType | type):
        return value.__module__, value.__qualname__
    if id(value) in seen or not (isinstance(value, list | tuple) or attrs.has(type(value))):
        return None
    seen.add(id(value))
    parts = value if isinstance(value, list | tuple) else attrs.astuple(value, recurse=False)
    return [_content(part, seen) for part in parts]


def read(key: str) -> bytes | None:
    path = folder() / key
    try:
        content = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # The least recently used go first.
    checksum, saved = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return saved if checksum == _checksum(key, saved) else None


def write(key: str, saved: bytes) -> None:
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        write_file(folder() / key, _checksum(key, saved) + saved, is_private=True)
        total = 0
        for entry in sorted(os.scandir(folder()), key=lambda entry: -entry.stat().st_mtime):
            total += entry.stat().st_size
            if total > MOST_BYTES:
                os.unlink(entry)


def _checksum(key: str, saved: bytes) -> bytes:
    return hashlib.sha256(key.encode() + saved).digest()
