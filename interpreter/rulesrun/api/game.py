"""A loaded game: its rules, checked and lowered for one number of players."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from rulesrun.api.state import State
from rulesrun.check.checker import Checker, refusing_deep_nesting
from rulesrun.check.merge import Merged, merge
from rulesrun.check.model import Rules, Value
from rulesrun.check.sources import Sources
from rulesrun.lower.build import lower
from rulesrun.runtime import chance
from rulesrun.runtime.machine import Machine
from rulesrun.runtime.program import Program
from rulesrun.syntax.words import fold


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


class Game:
    def __init__(self, sources: Sources, merged: Merged, program: Program) -> None:
        self.sources = sources
        self.merged = merged
        self.program = program
        self.rules: Rules = program.rules
        self.title = self.rules.title
        self.players = self.rules.players
        self.player_counts = self.rules.player_counts

    @property
    def options(self) -> dict[str, Value]:
        return {option.name: option.shown for option in self.rules.options.values()}

    def with_settings(
        self, players: int | None = None, options: Mapping[str, Any] | None = None
    ) -> Game:
        """The same rules, for other players or options, without reading the files again."""
        settings = {key: value for key, value in self.options.items() if value is not None}
        players = self.players if players is None else players
        rules = Checker(self.merged, players, settings | dict(options or {})).rules
        return Game(self.sources, self.merged, lower(rules))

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
        machine = self.new_machine(new_seed() if seed is None else seed, record)
        if shuffles or picks:
            faces = {face.key: index for index, face in enumerate(self.rules.faces)}
            if unknown := [name for names in shuffles for name in names if fold(name) not in faces]:
                raise ValueError(f"this game has no card called {unknown[0]!r}")
            stacks = tuple(tuple(faces[fold(name)] for name in names) for names in shuffles)
            machine.script = stacks, tuple(picks)
        return State(self, machine)

    def new_machine(self, seed: int, record: bool) -> Machine:
        machine = Machine(self.program, chance.from_seed(seed))
        machine.log = [] if record else None
        return machine

    def __reduce__(self) -> tuple[Any, ...]:
        """Travels as its rules text, so another process or machine needs none of the files."""
        sources = evolve(self.sources, sealed=True)
        options = {key: value for key, value in self.options.items() if value is not None}
        return from_sources, (sources, self.players, options)

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self
