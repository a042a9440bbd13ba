"""Works out what a name means: on its own, or as a property of something."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, chain
from typing import Any, Protocol

from attrs import define

from rulesrun.check import rows, teams
from rulesrun.check.coercion import (
    as_one_value,
    convert,
    empty_value,
    fit,
    mixed_type,
    narrowed,
    present,
)
from rulesrun.check.context import (
    BUILT_IN_VALUES,
    Context,
    Definition,
    Scope,
    Usage,
    already_reported,
)
from rulesrun.check.phrases import needs_several
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import CellItems, Count, First, Fixed, ListOf, Top
from rulesrun.ir.rows import PilesOf, TopsOf, ZoneOfCard
from rulesrun.ir.rules import NamedValue
from rulesrun.ir.steps import Routine
from rulesrun.ir.things import Column, Combos, Counter, Row, Zone
from rulesrun.ir.types import ABSENT, CARD, ITEM_OF, ME, NEW_TARGET, NEW_TARGETS, Type, Variable
from rulesrun.ir.values import (
    NO,
    NOBODY,
    YES,
    ByFace,
    CardName,
    CardsOfPlayers,
    ComboCards,
    ComboName,
    ComboWorth,
    Constant,
    CounterOf,
    Detail,
    DetailOf,
    Evaluate,
    Function,
    Left,
    Next,
    NoCombo,
    OfEvent,
    Owner,
    Players,
    Read,
    Right,
    SeatOf,
    Some,
    Winners,
    ZoneOf,
)
from rulesrun.syntax import editions, limits
from rulesrun.syntax.diagnostics import RulesError, did_you_mean, mistake
from rulesrun.syntax.tree import Name, Node, Value
from rulesrun.syntax.words import article, fold

# For each type, its built-in properties.
PROPERTIES: dict[Type, dict[str, Callable[[Expr], Expr]]] = {
    Type.PLAYER: {"left": Left, "right": Right, "next": Next, "seat": SeatOf},
    Type.CARD: {"owner": Owner, "name": CardName},
    Type.COMBO: {"worth": ComboWorth, "name": ComboName, "cards": ComboCards},
}
_HOLDERS = {Type.PLAYER: "player", Type.CARD: "card"}
LIST_PROPERTIES = ("count", "first", "top")
_EVENT_PROPERTIES = {
    "player": ME,
    "card": CARD,
    "new-target": NEW_TARGET,
    "new-targets": NEW_TARGETS,
}


class Standing(Protocol):
    """What standing effects make of a value: see standing.py."""

    def of_column(self, column: Column, name: Name, scope: Scope) -> Function | None: ...
    def of_definition(
        self, definition: Definition, value: Expr, parameter: Variable | None, scope: Scope
    ) -> Expr: ...
    def extra_behind(self, function: Function) -> Counter | None: ...
    def circle(self, name: Name) -> RulesError | None: ...


@define
class Lookup:
    context: Context
    check_value: Callable[[Value, Scope], Expr]
    # Checks an action's heading ahead of its turn, for a line that looks into it.
    check_heading: Callable[[Routine], None]
    # None while the things that are settled before the game are being checked.
    standing: Standing | None = None

    def bare(self, name: Name, scope: Scope) -> Expr:
        if name.key in scope.variables:
            variable = scope.variables[name.key] or already_reported()
            if any(self.holds(subject.type, name) for subject in scope.subjects):
                raise mistake(
                    f"`{name.text}` could be the item's own, or what line {variable.line} named.",
                    name.span,
                    f"Use another name on line {variable.line}, or write `its {name.text}` here.",
                )
            return scope.aliases.get(self.context.mention(name.span, variable)) or Read(variable)
        if scope.routine and name.key in scope.routine.details:
            return scope.routine.details[name.key]
        found = self._of_subjects(name, scope) or self._declared(name, scope)
        if found := found or self._built_in(name, scope):
            return found
        if symbol := self.context.find_symbol(name):
            return Constant(symbol.id, Type.NAME)
        if row := rows.row_named(self.context, name):
            return rows.all_piles(self.context, row, name, None, scope)
        if routine := self.context.routines.get(name.key):
            message = f"`{name.text}` is {article(routine.kind)} {routine.kind}, not a value."
            raise mistake(message, name.span, "To run it, put it on a line of its own.")
        raise self.context.unknown(name, self._in_reach(scope))

    def pattern(self, name: Name, scope: Scope) -> Expr:
        """What a name means where a kind of card is expected, as in `my hand has Gold`."""
        symbol = self.context.symbols.get(name.key)
        variable = scope.variables.get(name.key)
        if symbol and variable and variable.type in (Type.CARD, Type.NAME):
            message = (
                f"`{name.text}` could be the {symbol.kind}, or what was named {variable.name}."
            )
            raise mistake(message, name.span, f"Use another name at {variable.span}.")
        # `2 Coins` are cards even if each player has `coins`, which could not stand alone here.
        is_free = not self.context.is_taken(name.text) or self.holds(Type.PLAYER, name)
        if not symbol and is_free and name.key not in scope.variables:
            symbol = self.context.symbol_for_noun(name)
        if symbol:
            return Constant(self.context.mention(name.span, symbol).id, Type.NAME)
        return self.bare(name, scope)

    def property(self, name: Name, owner: Expr, owner_node: Node, scope: Scope) -> Expr:
        if owner.type is Type.EVENT:
            return self._of_event(name, owner, scope)
        owner = self._having(name, owner)
        thing = self.context.values.get(name.key)
        if isinstance(thing, Zone) and thing.is_personal and owner.type is Type.PLAYERS:
            scope.usage.zones.add(self.context.mention(name.span, thing))
            return CardsOfPlayers(thing, owner)
        if (
            isinstance(thing, Zone)
            and not thing.is_personal
            and scope.written_out
            and owner is scope.me
        ):
            # So that a phrase suits games with one deck, and with a deck each.
            return self._declared(name, scope) or already_reported()
        if found := self.declared_property(name, owner, scope):
            return found
        if isinstance(owner, PilesOf) and name.key == "count":
            raise rows.unclear_count(owner, owner_node)
        if found := self._built_in_property(name, owner) or self._of_row(
            name, owner, owner_node, scope
        ):
            return found
        raise self._no_such_property(name, owner, owner_node)

    def _of_row(self, name: Name, owner: Expr, owner_node: Node, scope: Scope) -> Expr | None:
        """`the foundation of Hearts`, `the card's foundation`, `the card's zone`."""
        context = self.context
        if name.key == "zone" and owner.type is Type.CARD:
            scope.usage.zones.update(context.rules.zones)
            return ZoneOfCard(present(owner))
        row = rows.row_named(context, name)
        if row is None or owner.type not in (row.type, Type.CARD):
            return None
        if row.is_personal:
            hint = f"Write `my {name.text} for {as_one_value(owner_node)}`, or another player's."
            raise mistake(f"Each player has their own `{name.text}`.", name.span, hint)
        piles = rows.all_piles(context, row, name, None, scope)
        return rows.one_pile(context, piles, name, owner, owner_node)

    def is_of_the_action(self, name: Name, scope: Scope) -> bool:
        """Whether `its NAME`, inside a selection, speaks of the action that the rule is about."""
        if not scope.subjects or not scope.it_routines:
            return False
        details = {key for routine in self._givers(name, scope) for key in self._details(routine)}
        # Items could have a `new-targets` of their own before actions did.
        built_in = _EVENT_PROPERTIES.keys() - ({"new-targets"} & self.context.values.keys())
        if name.key not in details | built_in:
            return False
        if self.holds(scope.subjects[-1].type, name):
            hint = "Give the action's choice another name."
            raise mistake(
                f"`its {name.text}` could be the action's, or the item's.", name.span, hint
            )
        return True

    def routines_named(self, name: Name) -> list[Routine]:
        """The actions, reactions and events that go by a name, singly or as a group."""
        context = self.context
        key = context.action_key(name)
        found = list(context.groups.get(key, ()))
        context.find_symbol(Name(name.span, key))
        if (routine := context.routines.get(key)) and routine.is_announced:
            found.insert(0, context.mention(name.span, routine))
        if not found:
            known = [r.name for r in context.routines.values() if r.is_announced]
            raise context.unknown(name, [*known, *context.groups], "action")
        return list(dict.fromkeys(found))

    def definition(self, definition: Definition, type: Type | None, name: Name) -> Function:
        if type in definition.failed:
            raise RulesError(*definition.failed[type].diagnostics)
        if type not in definition.checked:
            self._check_definition(definition, type, name)
        function = definition.checked[type]
        if function is None:
            raise (self.standing and self.standing.circle(name)) or mistake(
                f"`{definition.name}` is defined in terms of itself.",
                name.span,
                "Work it out from other things. In a variant, `as before` is its old meaning.",
            )
        return function

    def _check_definition(self, definition: Definition, type: Type | None, name: Name) -> None:
        context = self.context
        if context.definitions_open >= limits.EXPRESSION_DEPTH:
            message = f"Definitions rest on each other more than {limits.EXPRESSION_DEPTH} deep."
            raise mistake(message, name.span, "Join some of them.")
        parameter_name, body = definition.declaration.parameter, definition.declaration.value
        if len(definition.declaration.parameters or ()) > 1:
            raise needs_several(definition.declaration, name.span)
        scope = Scope(me=Read(ME), usage=Usage())
        parameter = None
        if type and parameter_name:
            parameter = context.variable(parameter_name, type, may_be_absent=True)
            scope = scope.binding(parameter)
        definition.checked[type] = None
        context.definitions_open += 1
        try:
            value = self.check_value(body, scope)
            if self.standing:
                value = self.standing.of_definition(definition, value, parameter, scope)
        except RulesError as error:
            definition.failed[type] = error
            raise
        finally:
            context.definitions_open -= 1
            del definition.checked[type]
        definition.checked[type] = context.function(body.span, value, scope.usage, parameter)

    def _call(self, function: Function, me: Expr, name: Name, scope: Scope, *given: Expr) -> Expr:
        scope.usage.zones |= function.zones_read
        scope.usage.size += function.size
        if scope.usage.size > limits.LIST_LENGTH and self.context.definitions_open:
            message = "This definition is built from too many others."
            raise mistake(message, name.span, "Keep a result in a counter instead.")
        return Evaluate(function, me, *given)

    def _of_subjects(self, name: Name, scope: Scope) -> Expr | None:
        failure: RulesError | None = None
        for subject in (self._having(name, one) for one in reversed(scope.subjects)):
            try:
                found = self.declared_property(name, subject, scope, is_implied=True)
            except RulesError as error:
                # A definition may suit an outer subject, though not this one.
                failure = failure or error
                continue
            of_piles = LIST_PROPERTIES if subject.type is Type.ZONE else ()
            is_built_in = name.key in PROPERTIES.get(subject.type, of_piles)
            if not found and is_built_in and not self._is_declared(name, subject):
                found = self._built_in_property(name, subject)
            if found:
                return found
        if failure:
            raise failure
        return None

    def sort_with(self, name: Name) -> Type | None:
        """Whether it is cards or players that have this property."""
        thing = self.context.values.get(name.key)
        is_own = isinstance(thing, Definition) and not thing.declaration.parameter
        if is_own or (not thing and name.key == "eliminated"):
            return Type.PLAYER
        for sort in _HOLDERS:
            if self.holds(sort, name) or (not thing and name.key in PROPERTIES[sort]):
                return sort
        return None

    def _having(self, name: Name, owner: Expr) -> Expr:
        """A card or a player, taken as the one that has this property."""
        sort = self.sort_with(name) if owner.type is Type.TARGET else None
        return (sort and narrowed(owner, sort)) or owner

    def holds(self, type: Type, name: Name) -> bool:
        if type is Type.TARGET:
            return any(self.holds(sort, name) for sort in _HOLDERS)
        thing = self.context.values.get(name.key)
        if isinstance(thing, Counter):
            return thing.holder == _HOLDERS.get(type)
        is_personal = isinstance(thing, Zone) and thing.is_personal
        return (
            isinstance(thing, Column) if type is Type.CARD else is_personal and type is Type.PLAYER
        )

    def _is_declared(self, name: Name, subject: Expr) -> bool:
        is_kind_of_card = name.key in self.context.symbols and subject.type is not Type.PLAYER
        return name.key in self.context.values or is_kind_of_card

    def declared_property(
        self, name: Name, owner: Expr, scope: Scope, is_implied: bool = False
    ) -> Expr | None:
        thing: Any = self.context.values.get(name.key)
        holder = _HOLDERS.get(owner.type)
        found: Expr | None = None
        row = rows.row_named(self.context, name)
        if row and row.is_personal and owner.type in (Type.PLAYER, Type.PLAYERS):
            return rows.all_piles(self.context, row, name, owner, scope)
        if not isinstance(thing, Definition) and owner.type is Type.ZONE:
            return rows.property_of_pile(self.context.rules, name, owner)
        if isinstance(thing, Zone) and thing.is_personal and holder == "player":
            scope.usage.zones.add(thing)
            found = ZoneOf(thing, present(owner))
        elif isinstance(thing, Counter) and (
            thing.holder == holder or (thing.is_for_teams and owner.type is Type.PLAYERS)
        ):
            found = teams.counter_of(self.context.rules, thing, owner)
        elif thing is None and holder == "player" and name.key not in scope.variables:
            return teams.property_of(self.context.rules, name, owner, scope)
        elif isinstance(thing, Column) and holder == "card":
            found = self.cell(thing, owner, name, scope)
        elif isinstance(thing, Definition) and thing.declaration.parameter:
            is_cards = owner.type is Type.ZONE and not rows.is_a_place(self.context.rules, owner)
            given = convert(owner, Type.CARDS) if is_cards else owner
            assert given
            given = fit(
                given,
                self.context.type_given(thing.declaration.parameter.span, given.type),
                name,
                "",
            )
            function = self.definition(thing, given.type, name)
            me = scope.player(name.span, f"`{name.text}`") if function.uses_me else NOBODY
            found = self._call(function, me, name, scope, given)
        elif isinstance(thing, Definition) and holder == "player":
            function = self.definition(thing, None, name)
            if function.uses_me or not is_implied:
                found = self._call(function, present(owner), name, scope)
        if found:
            self.context.mention(name.span, thing)
        return found

    def cell(self, column: Column, card: Expr, name: Name, scope: Scope) -> Expr:
        """A card's value as it stands."""
        function = self.standing and self.standing.of_column(column, name, scope)
        return (
            self._call(function, NOBODY, name, scope, card) if function else column_of(column, card)
        )

    def _built_in_property(self, name: Name, owner: Expr) -> Expr | None:
        if known := PROPERTIES.get(owner.type, {}).get(name.key):
            return known(present(owner) if owner.type is Type.PLAYER else owner)
        items = owner if owner.type in ITEM_OF else convert(owner, Type.CARDS)
        if items is None or name.key not in LIST_PROPERTIES:
            return None
        if name.key == "count":
            return Count(items)
        item = ITEM_OF[items.type]
        if item is Type.ZONE:
            return (
                TopsOf(items) if name.key == "top" else Some(First(items, Constant(ABSENT, item)))
            )
        return (First if name.key == "first" else Top)(items, empty_value(item) or NoCombo())

    def _of_event(self, name: Name, event: Expr, scope: Scope) -> Expr:
        # Worked out once, as many reactions may ask the same of many actions.
        key = (name.key, scope.it_routines)
        if detail := self.context.details.get(key) or self._detail(name, scope):
            self.context.details[key] = detail
            for value in reversed(detail.cases.values()):
                if isinstance(value, Read):
                    self.context.mention(name.span, value.variable)
                    break
            found = DetailOf(event, detail)
            return Some(found) if found.type is Type.ZONE else found
        if variable := _EVENT_PROPERTIES.get(name.key):
            return OfEvent(event, variable)
        known = [key for routine in scope.it_routines for key in self._details(routine)]
        hint = f"It has: {', '.join(sorted({*_EVENT_PROPERTIES, *known}))}."
        raise self.context.unknown(name, known, "choice or detail of this action", hint)

    def _detail(self, name: Name, scope: Scope) -> Detail | None:
        cases: list[tuple[Routine, Expr]] = []
        for routine in self._givers(name, scope):
            if value := self._details(routine).get(name.key):
                if name.key == "player" or (name.key == "card" and routine.played):
                    message = f"`its {name.text}` could be the action's own, or what it chose."
                    raise mistake(message, name.span, f"Rename the choice in `{routine.name}`.")
                cases.append((routine, value))
        if not cases:
            return None
        if all(rows.is_a_place(self.context.rules, value) for _, value in cases):
            return Detail(name.span, {r.id: v for r, v in cases}, Constant(ABSENT, Type.ZONE))
        type = cases[0][1].type
        for routine, value in cases:
            shared = mixed_type(ListOf((), type), value)
            if shared is None:
                message = f"`{name.text}` is {type.value} in one action, but {value.type.value} in"
                raise mistake(f"{message} {routine.name}.", name.span, "Rename one of them.")
            type = Type.CARDS if shared is Type.ZONE else shared
        fitted = {routine.id: fit(value, type, name, "this") for routine, value in cases}
        return Detail(name.span, fitted, empty_value(type) or NoCombo())

    def _givers(self, name: Name, scope: Scope) -> list[Routine]:
        """Looking into the others too would chain each reaction's heading on to the next one's."""
        routines = scope.it_routines
        if self.context.rules.edition > editions.FIRST:
            routines = routines.intersection(self.context.givers.get(name.key, ()))
        return sorted(routines, key=lambda routine: routine.id)

    def _details(self, routine: Routine) -> dict[str, Expr]:
        self.check_heading(routine)
        variables = [*routine.parameters, *(choice.variable for choice in routine.choices)]
        return {fold(variable.name): Read(variable) for variable in variables} | routine.details

    def _declared(self, name: Name, scope: Scope) -> Expr | None:
        thing: Any = self.context.values.get(name.key)
        if thing is None:
            return None
        self.context.mention(name.span, thing)
        if isinstance(thing, NamedValue):
            return thing.value
        if isinstance(thing, Row):
            return rows.all_piles(self.context, thing, name, None, scope)
        if isinstance(thing, Zone) and not thing.is_personal:
            scope.usage.zones.add(thing)
            return ZoneOf(thing, Constant(0))
        if isinstance(thing, Counter) and thing.holder == "table":
            return CounterOf(thing, Constant(0))
        if isinstance(thing, Definition) and not thing.declaration.parameter:
            function = self.definition(thing, None, name)
            me = scope.player(name.span, f"`{name.text}`") if function.uses_me else NOBODY
            return self._call(function, me, name, scope)
        if name.key in self.context.symbols:
            return None
        raise _needs_an_owner(thing, name)

    def _built_in(self, name: Name, scope: Scope) -> Expr | None:
        seats = range(self.context.rules.players)
        always_there = (
            seats if scope.is_test else range(min(self.context.rules.player_counts, default=0))
        )
        is_free = name.key not in self.context.symbols
        if is_free and name.key in (f"p{seat + 1}" for seat in always_there):
            return Constant(int(name.key[1:]) - 1, Type.PLAYER)
        if scope.is_test and name.key == "winners":
            return Winners()
        return {
            "yes": YES,
            "no": NO,
            "nobody": NOBODY,
            "nothing": Constant(ABSENT, Type.NOTHING),
            "players": Players(),
            "everyone": Fixed(tuple(seats), Type.PLAYERS),
        }.get(name.key)

    def _in_reach(self, scope: Scope) -> list[str]:
        things = [*self.context.values.values(), *self.context.rules.symbols]
        return [*scope.variables, *(thing.name for thing in things), *BUILT_IN_VALUES]

    def _no_such_property(self, name: Name, owner: Expr, owner_node: Node) -> RulesError:
        thing = self.context.values.get(name.key)
        type = Type.CARDS if owner.type is Type.ZONE else owner.type
        built_in = [*PROPERTIES.get(type, ()), *(LIST_PROPERTIES if type in ITEM_OF else ())]
        if thing is None and not any(name.key in names for names in PROPERTIES.values()):
            known = [*built_in, *(other.name for other in self.context.values.values())]
            hint = f"Built in for {type.value}: {', '.join(built_in)}." if built_in else ""
            if type is Type.PLAYER and name.key in teams.PROPERTIES:
                hint = teams.DECLARE_TEAMS
            elif type is Type.PLAYER:
                hint = (
                    f"Declare it, like `each player has counter {name.text} = 0` or "
                    f"`each player has zone {name.text}: face up`."
                )
            if name.key not in LIST_PROPERTIES:
                return self.context.unknown(name, known, hint=hint)
        hint = did_you_mean(name.text, built_in)
        if isinstance(thing, Zone | Counter) and not _holder_hint(thing, name):
            hint = f"There is one `{name.text}` for the whole table, so write just `{name.text}`."
        elif type in ITEM_OF:
            hint = _hint_for_several(thing, name, type, as_one_value(owner_node))
        elif thing:
            hint = _holder_hint(thing, name)
        subject = {"my": "me", "its": "it"}.get(owner_node.span.text.lower(), owner_node.span.text)
        message = f"`{subject}` is {type.value}, which has no `{name.text}`."
        return mistake(message, name.span, hint)


def column_of(column: Column, card: Expr) -> Expr:
    cell = ByFace(column.cells, card, column.type)
    if column.list_type is None:
        return cell
    lists = [column.lists.get(name, ()) for name in column.cells]
    starts, faces = (0, *accumulate(map(len, lists))), tuple(range(len(lists)))
    return CellItems(
        starts, tuple(chain(*lists)), ByFace(faces, card, Type.NUMBER), column.list_type
    )


def _hint_for_several(thing: Any, name: Name, type: Type, several: str) -> str:
    hint = f"To go through them, write `for each x in {several}` above, and `x's {name.text}`."
    if fold(several) in ("everyone", "players"):
        hint = f"For each of them, write `each player's {name.text}`."
    elif type is Type.CARDS:
        hint += f" For just one, write `{name.text} of top of {several}`."
    is_number = getattr(thing, "type", Type.NUMBER if thing else None) is Type.NUMBER
    return f"To add them up, write `total {name.text} of {several}`. {hint}" if is_number else hint


def _holder_hint(thing: Any, name: Name) -> str:
    text = name.text
    if isinstance(thing, Combos):
        return f"Say where to look, like `best {text} in my hand`."
    if isinstance(thing, Column) or (isinstance(thing, Counter) and thing.holder == "card"):
        return f"Say of which card, like `{text} of top of deck`."
    if isinstance(thing, Definition):
        return f"Say of what, like `{text} of me`."
    is_personal = thing.is_personal if isinstance(thing, Zone) else isinstance(thing, Counter)
    if is_personal and getattr(thing, "holder", "player") == "player":
        together = f", or for all those cards `everyone's {text}`" * isinstance(thing, Zone)
        return f"Say whose: `my {text}` or `each player's {text}`{together}."
    return ""


def _needs_an_owner(thing: Any, name: Name) -> RulesError:
    message = f"The {thing.kind} `{name.text}` can't stand alone here."
    return mistake(message, name.span, _holder_hint(thing, name))
