"""Checks that cards are laid face up or face down only where they can lie so."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.ir.declaring import Expr, Role, Statement
from rulesrun.ir.effects import FACE_DOWN, FACE_UP, Deal, DealOut, Insert, Move, MoveUnder, Take
from rulesrun.ir.reading import zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import EITHER_WAY
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake


def is_up(rules: Rules, facing: nodes.Facing, place: Expr) -> bool:
    """`place` is a zone, or some cards."""
    wants_up = facing.words == "face up"
    zones = [zone for zone in rules.zones if zone in zones_of(place, rules) and zone.span]
    if zones and all(z.sight != EITHER_WAY and (z.sight == "face up") != wants_up for z in zones):
        name = (zones[0].row or zones[0]).name
        where = f"`{name}`" if len(zones) == 1 or zones[0].row else "any zone"
        hint = f"For cards that lie either way, declare the zone as `{EITHER_WAY}`."
        raise mistake(f"No card can lie {facing.words} in {where}.", facing.span, hint)
    return wants_up


def laid(rules: Rules, steps: list[Statement], facing: nodes.Facing | None) -> list[Statement]:
    """The same steps, with the cards arriving as the line says."""

    def one(step: Statement) -> Statement:
        if facing is None or not isinstance(
            step, Move | MoveUnder | Insert | Take | Deal | DealOut
        ):
            return step
        wants_up = is_up(rules, facing, next(step.operands(Role.ARRIVES)))
        return replace(step, manner=step.manner | (FACE_UP if wants_up else FACE_DOWN))

    return [one(step) for step in steps]
