"""Finds the syntax tree of a live function."""

from __future__ import annotations

import ast
import linecache
from collections import Counter
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from attrs import frozen

from rulesrun.native import library
from rulesrun.native.errors import Refusal


@frozen(eq=False)
class Definition:
    function: Any
    node: ast.FunctionDef
    parameters: list[str]
    defaults: dict[str, Any]
    stores: Counter[str]  # In how many places each local is given a value.
    is_library: bool

    @property
    def file(self) -> str:
        return str(self.function.__code__.co_filename)


class Sources:
    def __init__(self, generated: Mapping[str, str]) -> None:
        self.generated = dict(generated)
        self._files: dict[str, dict[int, ast.FunctionDef]] = {}
        self._definitions: dict[FunctionType, Definition] = {}

    def definition(self, function: FunctionType) -> Definition:
        if function not in self._definitions:
            self._definitions[function] = self._read(function)
        return self._definitions[function]

    def _read(self, function: FunctionType) -> Definition:
        code = function.__code__
        file = code.co_filename
        if file not in self._files:
            text = self.generated.get(file) or "".join(
                linecache.getlines(file, function.__globals__)
            )
            self._files[file] = _functions(ast.parse(text, file).body)
        node = self._files[file].get(code.co_firstlineno)
        if node is None or node.name != code.co_name or code.co_freevars:
            raise Refusal(f"{function.__qualname__} is not a top-level function or a method")
        if node.args.vararg or node.args.kwarg:
            raise Refusal("* and ** parameters are not in the subset", file, node.lineno)
        names = list(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
        last_first = reversed(names[: code.co_argcount])
        defaults = dict(zip(last_first, reversed(function.__defaults__ or ()), strict=False))
        stores = Counter(names)
        _count_stores(node.body, stores)
        is_library = (function.__module__ or "").startswith(library.__name__)
        defaults |= function.__kwdefaults__ or {}
        return Definition(function, node, names, defaults, stores, is_library)


def _functions(statements: list[ast.stmt]) -> dict[int, ast.FunctionDef]:
    found = {}
    for node in statements:
        if isinstance(node, ast.FunctionDef):
            found[node.decorator_list[0].lineno if node.decorator_list else node.lineno] = node
        elif isinstance(node, ast.ClassDef):
            found |= _functions(node.body)
    return found


def _count_stores(statements: list[ast.stmt], stores: Counter[str]) -> None:
    nodes: list[Any] = list(statements)
    for node in nodes:  # As ast.walk, in a third of the time.
        kind = type(node)
        if kind is ast.Name:
            if type(node.ctx) is ast.Store:
                stores[node.id] += 1
        elif kind is list:
            nodes += node
        elif kind is ast.comprehension:  # Its target has a scope of its own.
            nodes += node.iter, node.ifs
        elif kind is not ast.Constant and isinstance(node, ast.AST):
            nodes += node.__dict__.values()
