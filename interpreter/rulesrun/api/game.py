"""Loading a game, and starting it."""

from __future__ import annotations

import operator
import os
import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from attrs import evolve

from rulesrun.api.loaded import Loaded
from rulesrun.api.state import State
from rulesrun.check.checker import Checker
from rulesrun.check.merge import merge
from rulesrun.check.sources import Sources
from rulesrun.engine import play
from rulesrun.engine.machine import new_machine
from rulesrun.lower.build import lower
from rulesrun.subset import ALL_BITS
from rulesrun.syntax.diagnostics import refusing_deep_nesting
from rulesrun.syntax.words import fold

if TYPE_CHECKING:
    from rulesrun.api.guide import Guide


def load(
    path: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    texts: Mapping[str, str] | None = None,
) -> Game:
    """Loads a rules file, or a bundled game by name. Raises RulesError.

    `texts` maps paths to text that is used in place of the files on disk.
    """
    return from_sources(Sources.of(path, texts), players, options)


def from_sources(
    sources: Sources, players: int | None = None, options: Mapping[str, Any] | None = None
) -> Game:
    with refusing_deep_nesting(None):
        merged = merge(sources, with_tests=False)
    return Game(sources, merged, lower(Checker(merged, players, options or {}).rules))


def new_seed() -> int:
    """Short enough to read out."""
    return secrets.randbelow(1_000_000)


class Game(Loaded):
    def with_settings(
        self, players: int | None = None, options: Mapping[str, Any] | None = None
    ) -> Game:
        """The same rules, for other players or options, without reading the files again."""
        settings = {key: value for key, value in self.options.items() if value is not None}
        players = self.players if players is None else players
        rules = Checker(self.merged, players, settings | dict(options or {})).rules
        return Game(self.sources, self.merged, lower(rules))

    @cached_property
    def guide(self) -> Guide:
        from rulesrun.api.guide import guide_of

        return guide_of(self)

    def new_state(
        self,
        seed: int | None = None,
        *,
        record: bool = False,
        shuffles: Sequence[Sequence[str]] = (),
        picks: Sequence[int] = (),
    ) -> State:
        """Starts a game. With `record`, it keeps the events.

        To supply chance: each shuffle in turn puts the cards of one of `shuffles` on top, first
        card topmost, and each `a random ...` takes the item at the next index of `picks`.
        """
        state = self.unstarted(new_seed() if seed is None else seed, record)
        if shuffles or picks:
            faces = {face.key: index for index, face in enumerate(self.rules.faces)}
            if unknown := [name for names in shuffles for name in names if fold(name) not in faces]:
                raise ValueError(f"this game has no card called {unknown[0]!r}")
            state.play.m.stacks = [[faces[fold(name)] for name in names] for names in shuffles]
            state.play.m.picks = list(picks)
        state.change(play.advance)
        return state

    def unstarted(self, seed: int, record: bool = False) -> State:
        """A game that has yet to run to its first decision."""
        seed = operator.index(seed) & ALL_BITS
        machine = new_machine(self.build.program, seed, record, self.build.reached)
        return State(self, play.new_play(machine), self._world)

    def playouts(self, count: int, seed: int = 0) -> list[float]:
        """Each seat's mean score over `count` uniformly random whole games."""
        return self.unstarted(0).playouts(count, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        """Travels as its rules text, so another process or machine needs none of the files."""
        sources = evolve(self.sources, sealed=True)
        options = {key: value for key, value in self.options.items() if value is not None}
        return from_sources, (sources, self.players, options)

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self
