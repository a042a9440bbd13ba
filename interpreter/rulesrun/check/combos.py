"""Turns combo tables into recipes for the solver."""

from __future__ import annotations

import re
from typing import assert_never

from attrs import evolve

from rulesrun.check.context import Context
from rulesrun.check.tables import NamedRow, Sheet, unquoted
from rulesrun.ir import combo_model
from rulesrun.ir.combo_model import ComboTable, Recipe, Term
from rulesrun.ir.things import Column, Combos
from rulesrun.ir.types import Type
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.cell_words import TRUTHS
from rulesrun.syntax.diagnostics import Span, did_you_mean, mistake
from rulesrun.syntax.parser import parse_fragment
from rulesrun.syntax.tree import Cell, Name
from rulesrun.syntax.words import fold, read_number

_COLUMNS = ("name", "worth", "needs", "exclusive", "text")


def check_combos(context: Context, declaration: nodes.Combos, sheet: Sheet) -> None:
    name = declaration.name
    for key, header in sheet.headers.items():
        if key not in _COLUMNS:
            hint = did_you_mean(key, _COLUMNS) or f"Its columns are {', '.join(_COLUMNS)}."
            raise mistake(f"A combo table has no `{header.text}` column.", header.span, hint)
    recipes, symbols = [], []
    for row in sheet.rows.values():
        symbol = context.symbol(row["name"].text, row["name"].span, "combo")
        with context.recovering():
            recipes.append(recipe_of(context, row))
            symbols.append(symbol.id)
    table = ComboTable(name.text, name.span, tuple(recipes))
    for trait in declaration.traits:
        table = _with_trait(context, table, trait)
    combos = Combos(name.text, name.span, len(context.rules.combos), table, tuple(symbols))
    context.rules.combos.append(context.declare(combos))


def _with_trait(context: Context, table: ComboTable, trait: nodes.ComboTrait) -> ComboTable:
    match trait:
        case nodes.BestOneCounts():
            return evolve(table, mode="single")
        case nodes.EveryMatchCounts():
            return evolve(table, mode="every")
        case nodes.TiesBrokenBy():
            return evolve(table, ties=_numbers(context, trait.column))
        case nodes.Wild():
            return evolve(table, wild=context.faces_named(trait.cards))
        case nodes.Reusing():
            return evolve(table, reusable=context.faces_named(trait.cards))
    assert_never(trait)


def recipe_of(context: Context, row: NamedRow) -> Recipe:
    name = row["name"]
    if "needs" not in row:
        message = f"`{name.text}` does not say which cards it needs."
        raise mistake(message, name.span, "Fill in its `needs` cell, like: Coin + 2 Gem")
    terms = tuple(_term(context, part) for part in _split(row["needs"]))
    recipe = Recipe(name.text, name.span, terms)
    if cell := row.get("exclusive"):
        if fold(cell.text) not in TRUTHS:
            raise mistake("`exclusive` is yes or no.", cell.span, "Write `yes`, or leave it blank.")
        recipe = evolve(recipe, exclusive=TRUTHS[fold(cell.text)])
    if "worth" not in row:
        return recipe
    worth = parse_fragment(row["worth"].text, row["worth"].span, "_IN_WORTH")
    if isinstance(worth, nodes.TotalWorth):
        return evolve(recipe, worth_column=_numbers(context, worth.column))
    if isinstance(worth, nodes.WorthByCount):
        return _by_count(recipe, worth)
    value = worth.amount.value
    return evolve(recipe, per_card=value) if worth.per_card else evolve(recipe, worth=value)


def _by_count(recipe: Recipe, written: nodes.WorthByCount) -> Recipe:
    terms, worths = recipe.terms, tuple(number.value for number in written.worths)
    if re.search(r",[0-9]{3}\b", written.span.text) and ", " not in written.span.text:
        hint = "Write one number without separators, or a list with a space after each comma."
        raise mistake("This could be one large number, or a list.", written.span, hint)
    least, most = sum(term.least for term in terms), sum(term.most for term in terms)
    is_open = most >= limits.CARDS
    if not is_open and len(worths) != most - least + 1:
        sizes = f"{least} to {most}" if most > least else f"always {least}"
        message = f"These are {len(worths)} worths, but this combo is {sizes} cards."
        hint = "Give one for each number of cards, like `1, 3, 6` for `at least 1 Teacup`."
        raise mistake(message, written.span, hint)
    if is_open and not terms[1:] and not (terms[0].different or terms[0].running or terms[0].total):
        # Otherwise a sixth card would start a second set, though the list stops growing at five.
        terms = (evolve(terms[0], longest=True),)
    return evolve(recipe, terms=terms, by_count=worths)


def _split(needs: Cell) -> list[Cell]:
    parts = []
    for found in re.finditer(r'(?:"[^"]*"|[^+\s])(?:(?:"[^"]*"|[^+])*[^+\s])?', needs.text):
        column = needs.span.column + found.start()
        parts.append(
            Cell(Span.at(needs.span.source, needs.span.line, column, len(found[0])), found[0])
        )
    if not parts or len(parts) != re.sub(r'"[^"]*"', "", needs.text).count("+") + 1:
        raise mistake(
            "A `+` here has no card beside it.", needs.span, "Write it like: Coin + 2 Gem"
        )
    return parts


def _term(context: Context, cell: Cell) -> Term:
    named = context.symbols.get(fold(unquoted(cell.text)))
    if (named and named.faces) or not re.match(r"(?i)[0-9]|at ", cell.text):
        return _counted(context, 1, 1, Name(cell.span, unquoted(cell.text)))
    plain = re.fullmatch(r"([0-9]+)\s+(.*)", cell.text)
    is_pattern = re.search(
        r"(?i)\b(to|same|different|running|totall?ing|longest|more)\b", cell.text
    )
    if plain and (fold(plain[2]) in context.symbols or not is_pattern):
        count = read_number(plain[1], cell.span)
        span = evolve(cell.span, column=cell.span.column + plain.start(2))
        return _counted(context, count, count, Name(span, unquoted(plain[2])))
    written = parse_fragment(cell.text, cell.span, "_IN_NEEDS")
    most = limits.CARDS if written.size.most is None else written.size.most
    term = _counted(context, written.size.least, most, written.noun)
    for pattern in written.patterns:
        term = _with_pattern(context, term, pattern)
    return term


def _counted(context: Context, least: int, most: int, noun: Name) -> Term:
    if not 0 < least <= most:
        hint = "Ask for at least 1, with the smaller number first."
        raise mistake("No cards could fit this.", noun.span, hint)
    faces = context.rules.faces
    if noun.key in ("card", "cards"):
        return Term(least, most, frozenset(range(len(faces))))
    if noun.key.startswith("any number"):
        raise mistake("A combo needs at least one card.", noun.span, "Write `at least 1 cards`.")
    if "," in noun.text and noun.key not in context.symbols:
        raise mistake(
            "The cards of a combo are joined by `+`.", noun.span, "Write it like: Coin + 2 Gem"
        )
    if re.match(r"(no |.* or )", noun.key) and not context.symbol_for_noun(noun):
        hint = (
            "For either of two cards, give both a name in a column or in `counts as`. For a card "
            "that must be absent, add a test where this is used, like `and my hand has no Gem`."
        )
        raise mistake("A recipe lists only cards that must all be there.", noun.span, hint)
    symbol = context.card_symbol(noun)
    stand_ins = {index for index, face in enumerate(faces) if symbol.id in face.counts_as}
    return Term(least, most, frozenset(symbol.faces | stand_ins))


def _with_pattern(context: Context, term: Term, pattern: nodes.Pattern) -> Term:
    match pattern:
        case nodes.OfSame():
            return evolve(term, same=(*term.same, _any_column(context, pattern.column)))
        case nodes.OfDifferent():
            return evolve(term, different=(*term.different, _any_column(context, pattern.column)))
        case nodes.RunningBy():
            return evolve(term, running=_numbers(context, pattern.column))
        case nodes.Totalling():
            return evolve(term, total=(_numbers(context, pattern.column), pattern.total))
        case nodes.LongestOnly():
            return evolve(term, longest=True)
    assert_never(pattern)


def _any_column(context: Context, name: Name) -> combo_model.Column:
    if name.key == "name":
        return tuple(range(len(context.rules.faces)))
    return context.lookup(name, Column, "column").values


def _numbers(context: Context, name: Name) -> combo_model.Column:
    column = context.lookup(name, Column, "column")
    if column.type is not Type.NUMBER:
        hint = "Add a column of numbers to the card table, and name that one."
        raise mistake(f"`{name.text}` is not a column of numbers.", name.span, hint)
    return column.values
