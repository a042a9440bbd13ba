"""Rows of zones: declaring one, and the values that name its piles."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun.check.coercion import as_one_value, convert, fit, present
from rulesrun.check.context import Context, Scope
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Fixed, ListOf
from rulesrun.ir.rows import ByZone, PileOf, PilesOf, ZoneOfCard, ZoneOwner
from rulesrun.ir.rules import NamedValue, Rules
from rulesrun.ir.things import Column, Row, Zone
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import ByFace, Constant, ZoneOf
from rulesrun.syntax import limits, nodes, tree
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.tree import Name, Node
from rulesrun.syntax.words import as_written, fold, singulars

_SHARED = Constant(0, Type.PLAYER)


def declare_row(
    context: Context,
    name: Name,
    spread: nodes.Spread,
    is_personal: bool,
    fixed: Callable[[tree.Value], Constant],
) -> None:
    rules = context.rules
    row = Row(name.text, name.span, is_personal)
    if isinstance(spread, nodes.Numbered):
        last = fixed(spread.last)
        keys: range | list[int] = range(spread.first.value, last.value + 1)
        if last.type is not Type.NUMBER:
            raise mistake("This must be a number.", spread.last.span, "Write it like: 1 to 7")
    else:
        keys = _keys_for(context, row, spread.each)
    if not keys:
        hint = "Write the smaller number first, or name something that some cards have."
        raise mistake("This row has no piles.", spread.span, hint)
    if len(rules.zones) + len(keys) > limits.ZONES + 1:
        message = f"With this row, the game has more than {limits.ZONES} zones."
        raise mistake(message, spread.span, "Use fewer.")
    context.declare(row)
    for key in keys:
        label = f"{row.name} {key}"
        if row.type is Type.NAME:
            label = f"{rules.symbols[key].name} {row.name}"
        context.check_unused(label, name.span)
        row.piles[key] = Zone(label, name.span, rules.next_zone, is_personal, row=row, key=key)
        rules.zones.append(row.piles[key])


def _keys_for(context: Context, row: Row, each: Name) -> list[int]:
    """For each value of a column, each of a list of names, or each card of a kind."""
    faces = context.rules.faces
    things = (thing for key, thing in context.values.items() if each.key in singulars(key))
    thing = context.values.get(each.key) or next(things, None)
    row.type = Type.NAME
    if isinstance(thing, Column) and thing.type is not Type.TRUTH:
        row.type, row.by_face, row.called = thing.type, thing.values, fold(thing.name)
        cells = zip(context.mention(each.span, thing).values, faces, strict=False)
        return sorted({cell for cell, face in cells if cell is not None and not face.is_removed})
    if isinstance(thing, NamedValue) and isinstance(thing.value, Fixed):
        keys, row.called = list(thing.value.items), each.key
        context.mention(each.span, thing)
        row.by_face = tuple(next((k for k in keys if k in face.symbols), None) for face in faces)
        return keys
    plurals = (symbol for key, symbol in context.symbols.items() if each.key in singulars(key))
    symbol = context.symbol_for_noun(each) or next(plurals, None)
    is_every_card = symbol is None and each.key == "card"
    if not is_every_card and (symbol is None or not symbol.faces):
        known = [*context.rules.columns, *(s.name for s in context.rules.symbols if s.faces)]
        raise context.unknown(each, known, "column, kind of card or list of names")
    named = context.mention(each.span, symbol).faces if symbol else range(len(faces))
    kinds = {face for face in named if faces[face].count}
    row.by_face = tuple(
        context.symbols[face.key].id if number in kinds else None
        for number, face in enumerate(faces)
    )
    return [key for key in row.by_face if key is not None]


def row_named(context: Context, name: Name) -> Row | None:
    """Its plural names it too, unless that is the name of something else."""
    forms = (name.key,) if context.is_taken(name.text) else singulars(name.key)
    found = (context.values.get(form) for form in forms)
    return next((row for row in found if isinstance(row, Row)), None)


def all_piles(context: Context, row: Row, name: Name, owner: Expr | None, scope: Scope) -> Expr:
    context.mention(name.span, row)
    if row.is_personal and owner is None:
        hint = f"Say whose: `my {name.text}`, or for all of them `everyone's {name.text}`."
        raise mistake(f"Each player has their own `{name.text}`.", name.span, hint)
    scope.usage.zones.update(row.piles.values())
    owners = owner or _SHARED
    if owners.type is Type.PLAYER:
        owners = ListOf((present(owners),), Type.PLAYERS)
    return PilesOf(row, tuple(pile.base for pile in row.piles.values()), owners)


def one_pile(context: Context, piles: Expr, piles_node: Node, key: Expr, key_node: Node) -> Expr:
    """`key` is its number or name, or a card that belongs there."""
    if not isinstance(piles, PilesOf) or not isinstance(piles.owners, ListOf):
        message = f"`{piles_node.span.text}` is not one row of zones, so this picks no pile."
        hint = "A row is declared like `zone column 1 to 7: face up`, and has `column 3`."
        raise mistake(message, piles_node.span, hint)
    row, (owner,) = piles.row, piles.owners.items
    if key.type is Type.CARD and row.by_face:
        keys = tuple(ABSENT if key is None else key for key in (*row.by_face, None))
        key = ByFace(keys, present(key), row.type)
    key = fit(key, row.type, key_node, f"`{piles_node.span.text}`")
    if not isinstance(key, Constant):
        return PileOf(row, piles.firsts, tuple(row.piles), key, owner)
    if key.value not in row.piles:
        first, *_, last = (pile.name for pile in (*row.piles.values(),) * 2)
        message = f"There is no `{row.name}` for `{key_node.span.text}`."
        raise mistake(message, key_node.span, f"They go from `{first}` to `{last}`.")
    return ZoneOf(row.piles[key.value], owner)


def property_of_pile(rules: Rules, name: Name, pile: Expr) -> Expr | None:
    """Its `owner`; and in a row its `number` or `name`, which its column's title gives too."""
    if not is_a_place(rules, pile):
        return None
    if name.key == "owner":
        return ZoneOwner(pile)
    words = {Type.NUMBER: "number", Type.NAME: "name"}
    rows = [row for row in rules.rows if name.key in (row.called, words[row.type])]
    if not rows:
        return None
    keys = {zone: key for row in rows for key, zone in row.piles.items()}
    blank = 0 if rows[0].type is Type.NUMBER else ABSENT
    table = [keys.get(zone, blank) for zone, _ in rules.places]
    return ByZone(tuple(table), pile, rows[0].type)


def is_a_place(rules: Rules, value: Expr) -> bool:
    """Whether it stays a zone when it is named or compared. A plain zone stands for its cards."""
    if isinstance(value, ZoneOf):
        return value.zone.row is not None
    return value.type is Type.ZONE and (bool(rules.rows) or isinstance(value, ZoneOfCard))


def as_called(context: Context, items: Expr, noun: Name) -> Expr:
    """In `a card from the columns`, it is their cards that are meant."""
    symbol = context.symbol_for_noun(noun)
    is_card = noun.key in ("card", "cards") or (symbol and symbol.faces)
    return (items.type is Type.ZONES and is_card and convert(items, Type.CARDS)) or items


def unclear_count(piles: PilesOf, node: Node) -> RulesError:
    text = as_one_value(node)
    hint = (
        f"For the cards, write `count of the cards in {text}`. The piles are {len(piles.firsts)}."
    )
    return mistake("This could count the piles, or their cards.", node.span, hint)


def as_in_rules(rules: Rules, zone: Zone) -> str:
    """How a rule or a test names a zone, less its owner."""
    if zone.row is None:
        return as_written(zone.name)
    is_named = zone.row.type is Type.NAME
    which = f"for {as_written(rules.symbols[zone.key].name)}" if is_named else zone.key
    return f"{as_written(zone.row.name)} {which}"
