"""The Python that a shared page carries: all that playtest.py can come to import."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path

from attrs import frozen

from rulesrun.syntax.grammar import BUILT_PARSER, built_parser

ENTRY = "rulesrun.sharing.playtest"
_PACKAGE = Path(__file__).parent.parent
_MACHINE_CODE = (".so", ".pyd", ".dll", ".dylib")
_LICENCE = re.compile(r"(?i)licen[sc]e|copying|notice")


@frozen
class Program:
    # By path below site-packages.
    files: dict[str, bytes]
    # By library.
    licences: dict[str, str]


def program() -> Program:
    modules, imported = _own_modules()
    files = {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in modules}
    for file in resources.files("rulesrun.grammar").iterdir():
        if file.is_file():
            files[f"rulesrun/grammar/{file.name}"] = file.read_bytes()
    files[f"rulesrun/grammar/{BUILT_PARSER}"] = built_parser()
    # Looked for by the loader, and left empty: a page holds no game but its own.
    files["rulesrun/games/__init__.py"] = b""
    licences = {}
    for library in _libraries(imported):
        listed = library.files or []
        if any(file.suffix in _MACHINE_CODE for file in listed):
            continue
        files |= {f.as_posix(): f.read_binary() for f in listed if _is_module(f)}
        texts = (f.read_text("utf-8") for f in listed if _is_licence(f))
        licences[f"{library.name} {library.version}"] = "\n".join(texts)
    return Program(dict(sorted(files.items())), dict(sorted(licences.items())))


def _own_modules() -> tuple[set[Path], set[str]]:
    """Their files, and the outside packages that they import as they load.

    One that only a function imports, such as a reader of workbooks, is for work done beforehand.
    """
    found: set[Path] = set()
    outside: set[str] = set()
    pending = [ENTRY]
    for name in pending:
        stem = _PACKAGE.parent.joinpath(*name.split("."))
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if path in found or not path.is_file():
            continue
        found.add(path)
        tree = ast.parse(path.read_bytes())
        wanted = (each for node in ast.walk(tree) for each in _imports(node))
        pending += [each for each in wanted if each.partition(".")[0] == _PACKAGE.name]
        pending.append(name.rpartition(".")[0] or name)
        outside |= {each.partition(".")[0] for node in tree.body for each in _imports(node)}
    return found, outside - {_PACKAGE.name}


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _libraries(packages: set[str]) -> Iterator[metadata.Distribution]:
    """Those that provide these packages, and all that they require."""
    providers = metadata.packages_distributions()
    pending = [name for package in sorted(packages) for name in providers.get(package, ())]
    seen = set()
    for name in pending:
        library = metadata.distribution(name)
        if library.name not in seen:
            seen.add(library.name)
            # A marker is for an extra, another system or an old Python.
            needs = (need for need in library.requires or () if ";" not in need)
            pending += (re.split(r"[^\w.-]", need)[0] for need in needs)
            yield library


def _is_module(file: metadata.PackagePath) -> bool:
    return file.suffix == ".py" and ".." not in file.parts


def _is_licence(file: metadata.PackagePath) -> bool:
    return file.parts[0].endswith(".dist-info") and bool(_LICENCE.search(file.name))
