"""Tries values from the smallest change up, and confirms the first that meets the goals."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from attrs import define, field

from rulesrun.api.game import Game
from rulesrun.lab.knobs import Knob, varied
from rulesrun.lab.session import OnProgress
from rulesrun.lab.summary import FORMAT
from rulesrun.lab.tuning.goals import Goals, Reading, broken
from rulesrun.lab.wording import Data
from rulesrun.syntax.diagnostics import RulesError, UsageError
from rulesrun.syntax.words import fold

# With `--effort 1`. A larger grid goes to the optimiser, which gets this many tries.
_TRIES = 40
_MOST_CONFIRMED = 6
# A value for each knob.
Point = tuple[str, ...]


@define
class Search:
    game: Game
    ranges: Mapping[Knob, Sequence[str]]
    goals: Goals
    # Options that are changed, but not varied.
    fixed: Mapping[Knob, str]
    effort: float = 1
    seed: int = 0
    on_progress: OnProgress | None = None
    _tried: dict[Point, Reading] = field(factory=dict, init=False)
    _confirmed: dict[Point, Reading] = field(factory=dict, init=False)

    def run(self) -> Data:
        best = next((point for point in self._hopefuls() if self._confirm(point)), None)
        ordered = sorted(self._tried, key=self._size)
        return {
            "format": FORMAT,
            "game": self.game.title,
            "goal": self.goals.wording,
            "is_met": best is not None,
            "best": best and self._row(best),
            "nearest": self._row(min(ordered, key=lambda point: self._reading(point).miss)),
            "original": self._row(self._start),
            "tried": [self._row(point) for point in ordered],
            "combinations": self._combinations,
            "is_exhaustive": self._combinations <= min(self._budget, len(self._tried)),
        }

    @property
    def _start(self) -> Point:
        return tuple(knob.now for knob in self.ranges)

    @property
    def _combinations(self) -> int:
        return math.prod(map(len, self.ranges.values()))

    @property
    def _budget(self) -> int:
        return max(_TRIES, round(_TRIES * self.effort))

    def _hopefuls(self) -> Iterator[Point]:
        if self._try(self._start).is_met:
            yield self._start
        is_small = self._combinations <= self._budget
        for point in self._whole_grid() if is_small else self._optimised():
            if len(self._confirmed) >= _MOST_CONFIRMED:
                return
            if point not in self._confirmed:
                yield point

    def _whole_grid(self) -> Iterator[Point]:
        points = sorted(itertools.product(*self.ranges.values()), key=self._size)
        return (point for point in points if self._try(point).is_met)

    def _optimised(self) -> Iterator[Point]:
        self._optimise()
        while met := [point for point in self._tried if self._reading(point).is_met]:
            yield self._shrunk(min(met, key=self._size))

    def _optimise(self) -> None:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self.seed % 2**32))
        choices = list(self.ranges.values())
        for _ in range(self._budget):
            trial = study.ask()
            places = [trial.suggest_int(str(n), 0, len(c) - 1) for n, c in enumerate(choices)]
            point = tuple(values[place] for values, place in zip(choices, places, strict=True))
            reading = self._try(point)
            # Any that meets the goals is better than any that doesn't.
            size = self._size(point)[0] / len(choices)
            study.tell(trial, size / (1 + size) if reading.is_met else min(reading.miss, 1000))

    def _shrunk(self, point: Point) -> Point:
        """Takes each knob as far back towards its own value as the goals allow, by halves."""
        for number, (knob, values) in enumerate(self.ranges.items()):
            near = values.index(min(values, key=lambda value: _distance(knob, values, value)))
            far = values.index(point[number])
            middle = near
            while near != far:
                nearer = (*point[:number], values[middle], *point[number + 1 :])
                if self._try(nearer).is_met:
                    point, far = nearer, middle
                else:
                    near = middle + (1 if far > middle else -1)
                middle = near + int((far - near) / 2)
        return point

    def _size(self, point: Point) -> tuple[float, int]:
        """How far it moves the knobs, each as a part of its range; then how many it moves."""
        pairs = zip(self.ranges.items(), point, strict=True)
        distances = [_distance(knob, values, value) for (knob, values), value in pairs]
        return round(math.fsum(distances), 9), sum(map(bool, distances))

    def _changes(self, point: Point) -> dict[Knob, str]:
        pairs = zip(self.ranges, point, strict=True)
        return {knob: value for knob, value in pairs if fold(value) != fold(knob.now)}

    def _try(self, point: Point) -> Reading:
        if point not in self._tried:
            self._tried[point] = self._measure("Trying", point, is_final=False)
        return self._reading(point)

    def _confirm(self, point: Point) -> bool:
        self._confirmed[point] = self._measure("Confirming", point, is_final=True)
        return self._confirmed[point].is_met

    def _reading(self, point: Point) -> Reading:
        return self._confirmed.get(point) or self._tried[point]

    def _measure(self, verb: str, point: Point, is_final: bool) -> Reading:
        changes = self._changes(point)
        if self.on_progress:
            most = min(self._combinations, self._budget) + 2
            label = ", ".join(f"{knob.name}={value}" for knob, value in changes.items())
            self.on_progress(f"{verb} {label or 'the game as it is'}", len(self._tried), most)
        try:
            return self.goals.measure(varied(self.game, {**self.fixed, **changes}), is_final)
        except RulesError as error:
            if not changes or (isinstance(error, UsageError) and not error.diagnostics[0].span):
                raise
            return broken(f"the rules go wrong: {error.diagnostics[0].message}")

    def _row(self, point: Point) -> Data:
        reading = self._reading(point)
        return {
            "changes": {k.name: {"from": k.now, "to": v} for k, v in self._changes(point).items()},
            "is_met": reading.is_met,
            "is_confirmed": point in self._confirmed,
            "text": reading.text,
        }


def _distance(knob: Knob, values: Sequence[str], value: str) -> float:
    if not all(text.removeprefix("-").isdecimal() for text in (knob.now, *values)):
        return float(fold(value) != fold(knob.now))
    numbers = [int(text) for text in (knob.now, *values)]
    return abs(int(value) - numbers[0]) / max(1, max(numbers) - min(numbers))
