"""Compiles the subset of Python in docs/subset.md to WebAssembly, and runs it."""

from rulesrun.native.entry import Bundle, compiled, translated
from rulesrun.native.errors import Refusal, Unfinished

__all__ = ["Bundle", "Refusal", "Unfinished", "compiled", "translated"]
