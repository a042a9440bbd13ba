"""Finds the method that checks each construct of the language."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from rulesrun.syntax.tree import Node, constructs

_Owner = TypeVar("_Owner")
_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")
_Node = TypeVar("_Node", bound=Node)


class Checks(Generic[_Owner, _Given, _Result]):
    """As `@checks(nodes.Move)`, it marks the method for a construct, or for a family of them."""

    def __init__(self) -> None:
        self._methods: dict[type[Node], Any] = {}

    def __call__(
        self, family: type[_Node]
    ) -> Callable[
        [Callable[Concatenate[_Owner, _Node, _Given], _Result]],
        Callable[Concatenate[_Owner, Any, _Given], _Result],
    ]:
        def register(method: Any) -> Any:
            self._methods.update(dict.fromkeys(constructs(family), method))
            return method

        return register

    def of(self, node: _Node) -> Callable[Concatenate[_Owner, _Node, _Given], _Result]:
        method: Callable[Concatenate[_Owner, _Node, _Given], _Result] = self._methods[type(node)]
        return method

    def must_cover(self, family: type[Node]) -> None:
        """Called as a module loads, so that a construct without a check stops everything."""
        if missing := [kind.__name__ for kind in constructs(family) if kind not in self._methods]:
            raise TypeError(f"Nothing checks {', '.join(missing)}.")
