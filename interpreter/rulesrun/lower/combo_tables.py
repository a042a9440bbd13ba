"""Turns a checked table of combos into the numbers that the engine searches with."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence

from rulesrun.engine.combos.model import ComboTable, Pattern, Recipe, Solution, Term
from rulesrun.ir import combo_model as checked
from rulesrun.lower.combo_lenses import survey

# With so few faces, whole hands come round often enough. With so many families, lenses don't pay.
_FEW_FACES = 8
_MOST_FAMILIES = 64


def combo_table(number: int, table: checked.ComboTable, copies: Sequence[int]) -> ComboTable:
    """`copies` is how many cards the game has of each face."""
    maker = _Maker(table, len(copies))
    recipes = [maker.recipe(index, recipe) for index, recipe in enumerate(table.recipes)]
    scopes = _scopes(table, recipes)
    return ComboTable(
        number,
        recipes,
        reusable=maker.flags(table.reusable),
        shares_cards=table.mode == "every",
        all_matches=survey(recipes, scopes, copies, strongest_only=False),
        strongest_matches=(
            survey(recipes, scopes, copies, strongest_only=True) if table.mode == "single" else None
        ),
        no_combo=Solution(0, [], []),
    )


def _faces_used(table: checked.ComboTable, recipe: checked.Recipe) -> frozenset[int]:
    return table.wild.union(*map(_accepted, recipe.terms))


def _accepted(term: checked.Term) -> frozenset[int]:
    """A card with a blank cell fits no pattern of that column."""
    accepted = term.faces
    for column in _pattern_columns(term):
        accepted = frozenset(face for face in accepted if column[face] is not None)
    return accepted


def _pattern_columns(term: checked.Term) -> list[checked.Column]:
    asked = (*term.same, *term.different, term.running, term.total and term.total[0])
    return [column for column in asked if column]


def _scopes(table: checked.ComboTable, recipes: list[Recipe]) -> list[list[frozenset[int]]]:
    """For each recipe, sets of faces such that each of its matches lies within exactly one."""
    used = [_faces_used(table, recipe) for recipe in table.recipes]
    if len(everything := table.wild.union(*used)) <= _FEW_FACES:
        return [[everything] for _ in recipes]
    scopes = []
    for recipe, faces in zip(recipes, used, strict=True):
        families: dict[int, list[int]] = {}
        if len(recipe.terms) == 1 and (pattern := recipe.terms[0].pattern):
            for face in sorted(faces - table.wild):
                families.setdefault(pattern.family[face], []).append(face)
        is_split = 0 < len(families) <= _MOST_FAMILIES
        scopes.append([table.wild.union(f) for f in families.values()] if is_split else [faces])
    return scopes


class _Maker:
    """Makes recipes, which share their terms and lists wherever those are equal."""

    def __init__(self, table: checked.ComboTable, faces: int) -> None:
        self._table = table
        self._faces = range(faces)
        self._terms: dict[checked.Term, Term] = {}
        self._flags: dict[frozenset[int], list[bool]] = {}
        self._columns: dict[tuple[checked.Column, int], list[int]] = {}

    def recipe(self, number: int, recipe: checked.Recipe) -> Recipe:
        for term in recipe.terms:
            if term not in self._terms:
                self._terms[term] = self._term(term)
        terms = [self._terms[term] for term in recipe.terms]
        is_longest = any(term.longest for term in recipe.terms)
        takes_any = len(terms) == 1 and not any(
            term.different or term.running or term.total for term in recipe.terms
        )
        return Recipe(
            number,
            terms,
            fill_order=sorted(range(len(terms)), key=lambda place: not terms[place].pattern),
            least=sum(term.least for term in terms),
            uses=self.flags(_faces_used(self._table, recipe)),
            worth=recipe.worth,
            per_card=recipe.per_card,
            by_count=list(recipe.by_count),
            card_worth=self._column(recipe.worth_column),
            is_exclusive=recipe.exclusive,
            longest_only=is_longest and not takes_any,
            fullest_only=is_longest and takes_any,
        )

    def flags(self, faces: frozenset[int]) -> list[bool]:
        if faces not in self._flags:
            self._flags[faces] = [face in faces for face in self._faces]
        return self._flags[faces]

    def _column(self, column: checked.Column | None, blank: int = 0) -> list[int]:
        key = column or (), blank
        if key not in self._columns:
            self._columns[key] = [blank if value is None else value for value in key[0]]
        return self._columns[key]

    def _term(self, term: checked.Term) -> Term:
        columns, accepted = _pattern_columns(term), _accepted(term)
        tie = self._tie(term, accepted, has_pattern=bool(columns))
        pattern = self._pattern(term, sorted(accepted), columns, tie) if columns else None
        wild = self.flags(self._table.wild)
        return Term(term.least, term.most, pattern, self.flags(accepted), wild, tie)

    def _tie(self, term: checked.Term, accepted: Collection[int], has_pattern: bool) -> list[int]:
        table = self._table
        if table.ties is None:
            return []
        column = term.running or table.ties
        blank = min([0, *(value - 1 for value in column if value is not None)])
        tie = self._column(column, blank)
        if has_pattern or not table.wild:
            return tie
        # With no pattern to fit, a wild is simply the best card.
        best = max((tie[face] for face in accepted), default=blank)
        return [best if face in table.wild else value for face, value in enumerate(tie)]

    def _pattern(
        self, term: checked.Term, accepted: list[int], columns: list[checked.Column], tie: list[int]
    ) -> Pattern:
        numbers: dict[Hashable, int] = {}
        family = [0] * len(self._faces)
        for face in accepted:
            family[face] = numbers.setdefault(tuple([c[face] for c in term.same]), len(numbers))
        stand_ins: list[list[int]] = []
        if self._table.wild:
            unlike = {(bool(tie) and tie[f], *(c[f] for c in columns)): f for f in accepted}
            # Wilds alone try the families in the order of their best cards.
            by_family: dict[int, list[int]] = {}
            for face in sorted(unlike.values(), key=lambda face: -tie[face] if tie else 0):
                by_family.setdefault(family[face], []).append(face)
            places = {old: new for new, old in enumerate(by_family)}
            family = [places.get(old, 0) for old in family]
            stand_ins = list(by_family.values())
        amount = self._column(term.total[0] if term.total else None)
        amounts = [amount[face] for face in accepted] if amount else []
        return Pattern(
            family,
            distinct=[self._column(c) for c in (*term.different, term.running) if c],
            position=self._column(term.running),
            amount=amount,
            total=term.total[1] if term.total else 0,
            least_amount=min(amounts, default=0),
            most_amount=max(amounts, default=0),
            stand_ins=stand_ins,
        )
