"""The operations on lists. See declaring.py."""

from typing import Annotated

from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Role, Trait, item_of, list_of, operation, same_as
from rulesrun.ir.types import Type, Variable

_LIKE_ITEMS = same_as("items")
_EachTest = Annotated[d.Truth, Role.SKIPPABLE]
_EachNumber = Annotated[d.Number, Role.SKIPPABLE]
_EachRank = Annotated[d.Rank, Role.SKIPPABLE]
_Each = Annotated[Expr, Role.SKIPPABLE]


@operation("{items}")
class Fixed(Expr):
    items: tuple[int, ...]
    type: Type


@operation("{items:list}")
class ListOf(Expr):
    items: tuple[Expr, ...]
    type: Type


@operation("lists.if_present({item})", list_of("item"))
class ListIfPresent(Expr):
    item: Annotated[Expr, Role.PICKED_FROM]


@operation("lists.those_present({items})", _LIKE_ITEMS)
class ThosePresent(Expr):
    items: d.Items


@operation("lists.number_range({low}, {high})", Type.NUMBERS, Trait.MAY_FAULT | Trait.IS_COSTLY)
class Range(Expr):
    low: d.Number
    high: d.Number


@operation("lists.ladder({low}, {high})", Type.NUMBERS)
class Ladder(Expr):
    """What is offered for `any amount`. Those between its ends can be chosen too."""

    low: d.Number
    high: d.Number


@operation("lists.cell_items({starts}, {items}, {cell})")
class CellItems(Expr):
    starts: tuple[int, ...]
    items: tuple[int, ...]
    cell: d.Number
    type: Type


@operation("lists.item_at({items}, {place}, {nothing})", d.item_of("items"))
class ItemAt(Expr):
    items: d.Items
    place: d.Number
    nothing: Expr


@operation("lists.copied(m, {items})", _LIKE_ITEMS)
class Frozen(Expr):
    """It stays as it is when cards move afterwards."""

    items: d.Source


@operation("{result} = {items}\nspend(m, len({result}))", _LIKE_ITEMS, Trait.IS_COSTLY)
class Metered(Expr):
    """Going through it costs steps, so that no rule can hang."""

    items: d.Source


@operation("len({items})", Type.NUMBER)
class Count(Expr):
    items: d.Items


@operation("(len({items}) > 0)", Type.TRUTH)
class IsAny(Expr):
    items: d.Items


@operation("({item} in {items})", Type.TRUTH, for_combos="hands.contains({items}, {item})")
class Contains(Expr):
    items: d.Items
    item: Expr


@operation(
    "(sorted({items}) == sorted({others}))",
    Type.TRUTH,
    Trait.IS_COSTLY,
    for_combos="hands.same_items(m, {items}, {others})",
)
class SameItems(Expr):
    items: d.Items
    others: d.Items


@operation("({items}[0] if {items} else {nothing})", item_of("items"))
class First(Expr):
    items: d.Source
    nothing: Expr


@operation("({items}[-1] if {items} else {nothing})", item_of("items"))
class Top(Expr):
    items: d.Source
    nothing: Expr


@operation("lists.random_item(m, {items}, {nothing})", item_of("items"), Trait.USES_CHANCE)
class Random(Expr):
    items: d.Source
    nothing: Expr


@operation("lists.only_player({players})", Type.PLAYER, Trait.MAY_FAULT)
class OnlyPlayer(Expr):
    players: d.Seats


@operation("lists.top_few({items}, {count})", _LIKE_ITEMS)
class TopFew(Expr):
    items: d.Source
    count: d.Number


@operation("lists.position({items}, {count})", Type.CARD)
class Position(Expr):
    """The card that lies so many down from the top."""

    items: Annotated[d.Pile, Role.PICKED_FROM]
    count: d.Number


@operation("({items} + {others})", _LIKE_ITEMS)
class Join(Expr):
    items: d.Items
    others: d.Items


@operation(
    "lists.union(m, {items}, {others})",
    _LIKE_ITEMS,
    Trait.IS_COSTLY,
    for_combos="hands.union(m, {items}, {others})",
)
class Union(Expr):
    items: d.Items
    others: d.Items


@operation(
    "lists.without(m, {items}, {others})",
    _LIKE_ITEMS,
    Trait.IS_COSTLY,
    for_combos="hands.without(m, {items}, {others})",
)
class Without(Expr):
    items: d.Source
    others: d.Items


class Loop(Expr):
    """Works out `each` with the name `item` bound to one item after another."""

    item: Variable
    items: Expr
    each: Expr


@operation(
    """
    {result} = []
    for {item} in {items}:
        if {each}:
            {result}.append({item})
    """,
    _LIKE_ITEMS,
)
class Filter(Loop):
    item: Variable
    items: d.Source
    each: _EachTest


@operation(
    """
    {result} = []
    for {item} in {items}:
        if {each}:
            {result}.append({item})
    if not {result}:
        {result} = {items}
    """,
    _LIKE_ITEMS,
    Trait.IS_LIVE,
)
class Prefer(Loop):
    item: Variable
    items: d.Source
    each: _EachTest


@operation("{result} = []\nfor {item} in {items}:\n    {result}.append({each})", list_of("each"))
class Map(Loop):
    item: Variable
    items: d.Items
    each: _Each


@operation(
    """
    {result} = False
    for {item} in {items}:
        if {each}:
            {result} = True
            break
    """,
    Type.TRUTH,
)
class AnyOf(Loop):
    item: Variable
    items: d.Items
    each: _EachTest


@operation(
    """
    {result} = 0
    for {item} in {items}:
        {result} += {each}
    """,
    Type.NUMBER,
)
class Total(Loop):
    item: Variable
    items: d.Items
    each: _EachNumber


_EXTREME = """
    {result} = 0
    {spare} = True
    for {item} in {items}:
        {key} = {each}
        if {spare} or {key} BEATS {result}:
            {result} = {key}
            {spare} = False
    """


@operation(_EXTREME.replace("BEATS", ">"), Type.NUMBER)
class Highest(Loop):
    item: Variable
    items: d.Items
    each: _EachNumber


@operation(_EXTREME.replace("BEATS", "<"), Type.NUMBER)
class Lowest(Loop):
    item: Variable
    items: d.Items
    each: _EachNumber


_WITH_EXTREME = """
    {result} = []
    {spare} = {each:blank}
    for {item} in {items}:
        {key} = {each}
        if not {result} or {key} BEATS {spare}:
            {result}.clear()
            {spare} = {key}
        if {key} == {spare}:
            {result}.append({item})
    """


@operation(_WITH_EXTREME.replace("BEATS", ">"), _LIKE_ITEMS)
class WithHighest(Loop):
    item: Variable
    items: d.Source
    each: _EachRank


@operation(_WITH_EXTREME.replace("BEATS", "<"), _LIKE_ITEMS)
class WithLowest(Loop):
    item: Variable
    items: d.Source
    each: _EachRank


@operation("lists.among({items}, {allowed})", _LIKE_ITEMS, Trait.IS_COSTLY)
class Among(Expr):
    """The different items that are among `allowed`, which is in order, and in that order."""

    items: d.Items
    allowed: tuple[int, ...]
