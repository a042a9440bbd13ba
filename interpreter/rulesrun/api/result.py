"""How a game ended."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulesrun.api.state import State
from rulesrun.engine.play import shared_table
from rulesrun.wording.standings import Standing, standings


class Result(NamedTuple):
    # Best first. An unfinished game has none.
    standings: list[Standing]
    # What settled a tie for first place, if there was one.
    tie_break: str

    def to_dict(self) -> dict[str, Any]:
        return {"standings": [row._asdict() for row in self.standings], "tie_break": self.tie_break}


def result_of(state: State) -> Result:
    if not state.is_over or state.is_unfinished:
        return Result([], "")
    game, table = state.game, shared_table(state.play)
    return Result(*state.read(lambda m: standings(game.build, game.merged, m, state.log), table))
