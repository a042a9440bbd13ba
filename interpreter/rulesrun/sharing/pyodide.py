"""The one release of Pyodide that shared pages run on, and a local copy of it."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from attrs import frozen

from rulesrun.syntax.diagnostics import Diagnostic, UsageError

VERSION = "314.0.8"
# Stands in for its pyodide-lock.json, since a page loads none of the packages listed there.
LOCK = {"info": {"abi_version": "2026_0"}, "packages": {}}
# Pyodide's own CDN, then that CDN's mirror of the npm package, from which FILES was taken.
ADDRESSES = (
    f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/",
    f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}/",
)
NOTICE = f"""\
Pyodide {VERSION}, unchanged, is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source, with the licences of the libraries built into it, is at
https://github.com/pyodide/pyodide/tree/{VERSION}
It includes Python, Copyright (c) 2001 Python Software Foundation; All Rights Reserved,
under the PSF License Agreement: https://docs.python.org/3/license.html"""


@frozen
class File:
    name: str
    size: int
    # As in the `integrity` of a fetch.
    integrity: str


FILES = (
    File("pyodide.mjs", 17_758, "sha256-G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA="),
    File("pyodide.asm.mjs", 1_250_259, "sha256-IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI="),
    File("pyodide.asm.wasm", 9_597_892, "sha256-4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk="),
    File("python_stdlib.zip", 2_545_550, "sha256-K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg="),
)


def integrity_of(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


def local_copy(folder: Path) -> dict[str, bytes]:
    """From the npm package, or a folder where npm installed it. Raises UsageError."""
    hint = f"Get it with `npm install pyodide@{VERSION}`, and name its node_modules/pyodide."
    places = (folder, folder / "node_modules" / "pyodide", folder / "pyodide", folder / "package")
    try:
        home = next((place for place in places if (place / FILES[0].name).is_file()), folder)
        contents = {file.name: (home / file.name).read_bytes() for file in FILES}
    except OSError:
        message = f"There is no Pyodide {VERSION} in `{folder}`."
        raise UsageError(Diagnostic(message, None, hint)) from None
    for file in FILES:
        if integrity_of(contents[file.name]) != file.integrity:
            message = f"`{home / file.name}` is damaged, or is not from Pyodide {VERSION}."
            raise UsageError(Diagnostic(message, None, hint))
    return contents
