"""Cards that add up. See declaring.py."""

from dataclasses import replace

from rulesrun.engine import totals
from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Trait, operation
from rulesrun.ir.lists import Map
from rulesrun.ir.types import Type

EXACTLY, AT_LEAST, AT_MOST = totals.EXACTLY, totals.AT_LEAST, totals.AT_MOST


@operation(
    "totals.can_total(m, {amounts}, {least}, {most}, {bound}, {total})",
    Type.TRUTH,
    Trait.MAY_FAULT | Trait.IS_COSTLY,
)
class CanTotal(Expr):
    amounts: d.Items
    least: d.Number
    most: d.Number
    bound: int
    total: d.Number
    # What is added up, for the question.
    unit: str

    def among(self, cards: Expr) -> "CanTotal":
        """The same, asked of other cards."""
        assert isinstance(self.amounts, Map)
        return replace(self, amounts=replace(self.amounts, items=cards))
