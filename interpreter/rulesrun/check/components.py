"""Checks what a game is played with: seats, options, names, zones and counters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, SupportsIndex, assert_never, get_args

from rulesrun.check.context import Context, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.check.rows import declare_row, row_named
from rulesrun.check.starting import Starting
from rulesrun.ir.lists import Fixed
from rulesrun.ir.rules import NamedValue
from rulesrun.ir.things import Counter, Holder, Row, Sight, Value, Zone
from rulesrun.ir.types import Type
from rulesrun.ir.values import Constant
from rulesrun.syntax import limits, nodes, tree
from rulesrun.syntax.cell_words import TRUTHS
from rulesrun.syntax.diagnostics import Diagnostic, Span, UsageError, did_you_mean, mistake
from rulesrun.syntax.tree import Keywords, Name
from rulesrun.syntax.words import fold

_SIGHTS = get_args(Sight)


def check_seats(context: Context, declaration: nodes.Seats, wanted: int | None) -> None:
    fewest, usual = declaration.fewest.value, declaration.usual.value if declaration.usual else None
    counts: Sequence[int] = range(fewest, (declaration.most or declaration.fewest).value + 1)
    counts = sorted({number.value for number in declaration.listed}) or counts
    if not counts or counts[0] < 1 or counts[-1] > limits.PLAYERS:
        message = f"A game has 1 to {limits.PLAYERS} players."
        raise mistake(message, declaration.span, "Write the smaller number first: players 2 to 4")
    if usual is not None and usual not in counts:
        raise mistake("The usual number is outside the range.", declaration.span, "Change one.")
    if wanted is not None and (not isinstance(wanted, SupportsIndex) or wanted not in counts):
        span = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
        if len(counts) > 1 and declaration.listed:
            span = f"{', '.join(map(str, counts[:-1]))} or {counts[-1]}"
        message = f"This game is for {span} players, not {wanted!r}."
        raise UsageError(Diagnostic(message, declaration.span, f"Play with {span}."))
    context.rules.player_counts = counts
    context.rules.players = int(wanted or usual or fewest)


def add_built_ins(context: Context) -> None:
    context.rules.zones.append(context.declare(Zone("box", None, 0, False, "face up")))
    add_counter(context, "turn-number", None, "table", Constant(0), is_shown=False)
    add_counter(context, "actions-left", None, "player", Constant(0), is_shown=False)


def check_name_list(context: Context, declaration: nodes.NameList) -> None:
    name = declaration.name
    ids = tuple(context.symbol(item.text, item.span, "name").id for item in declaration.members)
    names = Fixed(tuple(dict.fromkeys(ids)), Type.NAMES)
    context.declare(NamedValue(name.text, name.span, "list of names", names))


def check_option(
    context: Context, declaration: nodes.Option, expressions: Expressions, given: Mapping[str, Any]
) -> None:
    name = declaration.name
    value = fixed(declaration.default, expressions)
    ends = [fixed(end, expressions) for end in (declaration.least, declaration.most) if end]
    bounds = (ends[0].value, ends[1].value) if ends else None
    if value.type is Type.PLAYER or any({end.type, value.type} != {Type.NUMBER} for end in ends):
        hint = "An option is a number, yes or no, or a name. Only a number has a range."
        raise mistake("This can't be an option.", declaration.span, hint)
    if name.key in given:
        value = _given_value(context, name, value.type, given[name.key])
    if bounds and not bounds[0] <= value.value <= bounds[1]:
        message = (
            f"`{name.text}` goes from {bounds[0]} to {bounds[1]}, so it can't be {value.value}."
        )
        problem = Diagnostic(message, declaration.span, "Pick a number in that range.")
        raise (
            UsageError(problem)
            if name.key in given
            else mistake(message, problem.span, problem.hint)
        )
    shown: Value = value.value
    if value.type is Type.NAME:
        shown = context.rules.symbols[value.value].name if value.value >= 0 else None
    option = NamedValue(name.text, name.span, "option", value, shown, bounds)
    context.rules.options[name.key] = context.declare(option)


def check_options_exist(declared: list[nodes.Option], given: Mapping[str, Any]) -> None:
    names = [option.name.text for option in declared]
    for key in given.keys() - set(map(fold, names)):
        listing = f"Its options are: {', '.join(names)}." if names else "It has no options."
        message = f"This game has no option called `{key}`."
        raise UsageError(Diagnostic(message, None, did_you_mean(key, names) or listing))


def _given_value(context: Context, name: Name, type: Type, given: Any) -> Constant:
    text = fold(str(given))
    if type is Type.TRUTH and text in TRUTHS:
        return Constant(TRUTHS[text], type)
    if type is Type.NAME and text in context.symbols:
        return Constant(context.symbols[text].id, type)
    digits = text.removeprefix("-").removeprefix("+")
    is_number = digits.isascii() and digits.isdigit() and len(digits) < 20
    if type is Type.NUMBER and is_number and int(digits) <= limits.NUMBER:
        return Constant(int(digits) * (-1 if text.startswith("-") else 1))
    wanted = "a whole number" if type is Type.NUMBER else type.value
    close = did_you_mean(text, context.symbols) if type is Type.NAME else ""
    message = f"The option `{name.text}` is {wanted} from this game, and `{given}` is not."
    message = message if type is Type.NAME else message.replace(" from this game", "")
    raise UsageError(Diagnostic(message, name.span, close or f"Give it {wanted}."))


def fixed(node: tree.Value, expressions: Expressions) -> Constant:
    if isinstance(node, Name) and not expressions.context.is_taken(node.text):
        symbols = expressions.context.symbols
        if node.key not in symbols:
            hint = f"Declare the names that it can be, like: names Moods = {node.span.text}, Other"
            raise expressions.context.unknown(node, [*symbols, "yes", "no", "nobody"], hint=hint)
    value = expressions.value(node, Scope())
    if not isinstance(value, Constant):
        hint = "Write a number, yes, no, nobody, nothing or a name, and `set` it during play."
        raise mistake("This must be known before the game starts.", node.span, hint)
    return Constant(value.value, Type.NAME) if value.type is Type.NOTHING else value


def check_counter(context: Context, declaration: nodes.Counters, expressions: Expressions) -> None:
    name, holder = declaration.own_name, _holder(declaration)
    initial = fixed(declaration.initial, expressions)
    counter = add_counter(context, name.text, name.span, holder, initial, not declaration.unshown)
    counter.is_for_teams = _is_for_teams(declaration)
    if declaration.unshown and declaration.unshown.words.endswith("owner"):
        if holder != "player":
            hint = "Start the line with `each player has`, or make it `not shown`."
            raise mistake("This counter has no owner.", declaration.unshown.span, hint)
        counter.is_private = True


def _is_for_teams(declaration: nodes.Held) -> bool:
    return declaration.holder is not None and declaration.holder.words == "each team has"


def _holder(declaration: nodes.Held) -> Holder:
    if declaration.holder is None:
        return "table"
    return "card" if declaration.holder.words == "each card has" else "player"


def add_counter(
    context: Context,
    name: str,
    span: Span | None,
    holder: Holder,
    initial: Constant,
    is_shown: bool,
) -> Counter:
    counters = context.rules.counters
    base = counters[-1].base + context.rules.slots(counters[-1].holder) if counters else 0
    counter = Counter(name, span, base, holder, initial.type, initial.value, is_shown)
    if base + context.rules.slots(holder) > limits.LIST_LENGTH * 10:
        raise mistake("This game has too many counters.", span, "Use fewer.")
    counters.append(context.declare(counter))
    return counter


def declare_zone(context: Context, declaration: nodes.Zones, expressions: Expressions) -> None:
    name, holder = declaration.own_name, _holder(declaration)
    if holder == "card":
        raise mistake("A card can't have a zone.", declaration.span, "Give it a counter instead.")
    if _is_for_teams(declaration):
        hint = f"Give each player one. `my team's {name.text}` is then all those cards."
        raise mistake("A team can't have a zone.", declaration.span, hint)
    if spread := declaration.spread:
        declare_row(context, name, spread, holder == "player", lambda end: fixed(end, expressions))
        return
    zone = Zone(name.text, name.span, context.rules.next_zone, holder == "player")
    context.rules.zones.append(context.declare(zone))


def check_zone_traits(context: Context, declaration: nodes.Zones, starting: Starting) -> None:
    zone = context.values.get(declaration.own_name.key)
    if not isinstance(zone, Zone | Row) or zone.span != declaration.own_name.span:
        return
    sights = [trait.words for trait in declaration.traits if isinstance(trait, Keywords)]
    if len(sights) != 1:
        hint = f"Give it exactly one of: {', '.join(_SIGHTS)}."
        raise mistake("Say who can see this zone.", declaration.span, hint)
    if sights[0].startswith("seen") and not zone.is_personal:
        hint = "Start the line with `each player has`, or make it `hidden` or `face up`."
        raise mistake("A shared zone has no owner.", declaration.span, hint)
    piles = list(zone.piles.values()) if isinstance(zone, Row) else [zone]
    for pile in piles:
        pile.sight = sights[0]
    for trait, pile in product(declaration.traits, piles):
        match trait:
            case Keywords():
                pass
            case nodes.MayRunOut():
                pile.may_run_out = True
            case nodes.TopFaceUp():
                if pile.sight != "hidden":
                    hint = "Write `hidden, top card face up`."
                    raise mistake("This is for a face-down pile.", trait.span, hint)
                pile.shows_top = True
            case nodes.SizeHidden():
                if pile.sight not in ("hidden", "seen by owner") or pile.row:
                    message = "Only a plain zone that is `hidden` or `seen by owner` can hide this."
                    raise mistake(message, trait.span, "Leave it out.")
                pile.hides_size = True
            case nodes.RefillsFrom():
                _refill(pile, _spare_for(context, pile, trait.source), trait.span)
            case nodes.NeverHolds():
                pile.never_holds |= context.faces_named(trait.cards)
            case nodes.StartsWith():
                starting.add(pile, trait)
            case _:
                assert_never(trait)


def _spare_for(context: Context, zone: Zone, name: Name) -> Zone:
    """A row can refill from another like it, pile for pile."""
    spare = row_named(context, name)
    if spare is None:
        return context.lookup(name, Zone, "zone")
    if not zone.row or (zone.row.type, [*zone.row.piles]) != (spare.type, [*spare.piles]):
        message = f"`{name.text}` is a row, and this does not say which pile to refill from."
        raise mistake(message, name.span, "Only a row with the same piles can refill from it.")
    return context.mention(name.span, spare).piles[zone.key]


def _refill(zone: Zone, source: Zone, span: Span) -> None:
    if source is zone or (source.is_personal and not zone.is_personal):
        hint = "Name another zone. A shared zone refills from a shared one."
        raise mistake(f"`{zone.name}` can't refill from `{source.name}`.", span, hint)
    zone.refills_from, zone.may_run_out = source, True
