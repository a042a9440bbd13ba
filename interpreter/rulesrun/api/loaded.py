"""A game's rules, checked and lowered for one number of players. Its states all share them."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rulesrun.check.merge import Merged
from rulesrun.check.sources import Sources
from rulesrun.ir.rules import Rules
from rulesrun.ir.secrets import Secrets
from rulesrun.ir.things import Value
from rulesrun.lower.build import Build
from rulesrun.wording.moves import Labeller

if TYPE_CHECKING:
    from rulesrun.native import Bundle

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Loaded:
    def __init__(self, sources: Sources, merged: Merged, build: Build) -> None:
        self.sources = sources
        self.merged = merged
        self.build = build
        self.rules: Rules = build.rules
        self.labeller = Labeller(build)
        self._world = self.labeller.new_world()
        self._bundles: dict[object, Bundle] = {}
        self.title = self.rules.title
        self.players = self.rules.players
        self.player_counts = self.rules.player_counts

    @property
    def options(self) -> dict[str, Value]:
        return {option.name: option.shown for option in self.rules.options.values()}

    @property
    def strategies(self) -> tuple[str, ...]:
        """The names of those that the rules declare. Each can take a seat, as a bot does."""
        return tuple(strategy.name for strategy in self.rules.strategies.values())

    @cached_property
    def why_unsafe(self) -> str:
        """Why figures from bots' games can't be trusted, or nothing if they can."""
        for span in Secrets(self.rules).unsafe:
            place = f"line {span.line} of {os.path.basename(span.source.path)}"
            return (
                f"bots can read the secret that {place} rests on; "
                "`rulesrun check` says how to mend it"
            )
        return ""

    def compiled(self, function: _Function) -> _Function:
        """A function of the engine's, compiled together with this game's rules."""
        return cast(_Function, self.bundle((function,))[function])

    def bundle(
        self,
        functions: tuple[Callable[..., Any], ...],
        lazy: bool = False,
        constants: Sequence[object] = (),
    ) -> Bundle:
        """Several such functions, compiled as one."""
        if functions not in self._bundles:
            from rulesrun.native import Bundle

            program, sources = self.build.program, self.build.module.sources
            bundle = Bundle(functions, [program, *constants], sources, lazy=lazy)
            self._bundles.setdefault(functions, bundle)
        return self._bundles[functions]
