"""Runs programs in the subset compiled and as plain Python."""

import itertools
import sys
import textwrap
import types

from rulesrun import native

PREAMBLE = (
    "from __future__ import annotations; import heapq, math; from collections.abc import Callable; "
    "from enum import IntEnum; from typing import TypeVar; from attrs import define, field; "
    "from rulesrun.subset import ALL_BITS, Fault, Memo, Shared, Unsigned, clone, mark, release, "
    "tidy; T = TypeVar('T')"
)
_numbers = itertools.count()


def load(text):
    """The text as a module, and its source by file name. The first line of the text is line 2."""
    module = types.ModuleType(f"program{next(_numbers)}")
    sys.modules[module.__name__] = module
    source = PREAMBLE + "\n" + textwrap.dedent(text).lstrip("\n")
    exec(compile(source, "program.py", "exec"), vars(module))
    return module, {"program.py": source}


def build(text, **options):
    """The program's `main`, plain and compiled. Its constants are in `constants`, if it has any."""
    module, sources = load(text)
    constants = getattr(module, "constants", ())
    return module.main, native.compiled(module.main, constants, sources, **options)


def agree(text, *calls):
    for stressed in (False, True):
        plain, compiled = build(text, strict=True, stressed=stressed)
        for arguments in calls or [()]:
            assert compiled(*arguments) == plain(*arguments), arguments
