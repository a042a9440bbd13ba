"""Lowers checked rules to a Program, ready to run."""

from __future__ import annotations

from typing import Any

from rulesrun.check.checker import refusing_deep_nesting
from rulesrun.check.model import Routine, Rules
from rulesrun.check.typed import ABSENT, CARD, IT, ME
from rulesrun.lower.combo_tables import combo_table
from rulesrun.lower.expand import Expander
from rulesrun.lower.ir import MODE
from rulesrun.lower.python import Writer
from rulesrun.lower.routines import expand_routine, first_options
from rulesrun.runtime import actions, choices, flow, outcome, turns, values, zones
from rulesrun.runtime.moves import ALONE, MoveTable
from rulesrun.runtime.program import CARDS_OF_ONE_ZONE, GENERATED, Action, Program, Site
from rulesrun.syntax import limits

_OPTION_PARAMETERS = {ME: "me", CARD: "this", IT: "it", MODE: "mode"}


def lower(rules: Rules, is_for_tests: bool = False) -> Program:
    program = Program(rules)
    copies = [face.count for face in rules.faces]
    program.combo_tables = [combo_table(c.id, c.table, copies) for c in rules.combos]
    program.moves = MoveTable(program, ABSENT)
    program.face_moves = [program.moves[face] for face in range(len(rules.faces))]
    program.steps += (flow.fire, flow.fire_chosen)
    program.steps += (actions.next_reactor, actions.window_answered, actions.window_closed)
    program.asked_by |= {flow.FIRE_CHOSEN: flow.FIRE, flow.WINDOW_ANSWERED: flow.OPEN_WINDOW}
    program.exits += [{}] * len(program.steps)
    program.turn_depths += [0] * len(program.steps)
    program.step_spans += [None] * len(program.steps)
    program.sites += (
        Site(kind, None, is_optional=True, is_quiet=True) for kind in ("order", "reaction")
    )
    with refusing_deep_nesting(rules.routines[0].span):
        _generate(program, Expander(program, is_for_tests))
    return program


def _generate(program: Program, expander: Expander) -> None:
    rules, writer = program.rules, Writer(program)
    for function in rules.functions:
        names = {ME: "me"} | ({function.parameter: "given"} if function.parameter else {})
        writer.function(f"f{function.id}", names, function.value, function.span)
    reactions: dict[Routine, list[int]] = {}
    for reaction in rules.routines:
        for routine in (found for found in reaction.reacts_to if found.allows_reactions):
            reactions.setdefault(routine, []).append(reaction.id)
    kinds = {}
    for routine in rules.routines:
        writer.routine(routine, expand_routine(routine, expander, routine in reactions))
        if routine.is_announced:
            kinds[routine], options = first_options(routine, expander)
            writer.function(f"o{routine.id}", _OPTION_PARAMETERS, options, routine.span)
    step_names = writer.finish()
    program.line_spans = writer.spans
    namespace = _run(program, writer)
    program.steps += (namespace[name] for name in step_names)
    program.functions += (namespace[f"f{function.id}"] for function in rules.functions)
    for routine, kind in kinds.items():
        sources: tuple[int, ...] = ()
        if routine.played:
            zone = routine.played[0]
            sources = tuple(zone.base + seat * zone.is_personal for seat in range(rules.players))
        moves = MoveTable(program, routine.id)
        program.actions[routine.id] = Action(
            routine,
            kind,
            options=namespace[f"o{routine.id}"],
            moves=moves,
            alone=moves[ALONE],
            is_among_unique_cards=kind == CARDS_OF_ONE_ZONE and not program.has_twins,
            face=ABSENT if routine.face is None else routine.face,
            sources=sources,
            reactions=tuple(reactions.get(routine, ())),
        )


def _run(program: Program, writer: Writer) -> dict[str, Any]:
    modules = (actions, choices, flow, outcome, turns, values, zones)
    namespace: dict[str, Any] = {module.__name__.rpartition(".")[2]: module for module in modules}
    namespace |= {name: table for table, name in writer.expressions.tables.items()}
    namespace |= {
        "BLANK_FRAMES": program.blank_frames,
        "FACE_MOVES": program.face_moves,
        "FIRST_FACES": program.first_faces,
        "IN_PLAIN_VIEW": program.in_plain_view,
        "IS_PLAIN_ROUTE": program.is_plain_route,
        "TELLS": program.tells,
        "DEEPEST": limits.RULES_IN_PROGRESS,
        "LARGEST": limits.NUMBER,
        "SEATS": program.rules.players,
        "NAMES_OF": program.names_of,
        "NAME_OF": program.name_of,
        "COVERED": program.covered,
    }
    try:
        code = compile("\n".join(writer.lines), GENERATED, "exec")
    except (SyntaxError, MemoryError) as error:
        # How Python's own compiler says that something is nested too deeply.
        if isinstance(error, SyntaxError) and "too many" not in str(error):
            raise
        raise RecursionError from None
    exec(code, namespace)
    return namespace
