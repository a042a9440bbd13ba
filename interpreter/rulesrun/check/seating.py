"""Checks the players who are named by where they sit."""

from __future__ import annotations

from rulesrun.check.context import Scope
from rulesrun.ir.declaring import Expr
from rulesrun.ir.rules import Rules
from rulesrun.ir.values import Opposite
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake


def across(rules: Rules, node: nodes.Pronoun, scope: Scope) -> Expr:
    """`the other player` and `the player opposite`, which must exist however many play."""
    me = scope.player(node.span, f"`{node.span.text}`")
    for count in rules.player_counts:
        if isinstance(node, nodes.OtherPlayer) and count != 2:
            hint = (
                "For all of them, write `the other players`. To pick one, write `choose another "
                "player` above; that is then `the player`."
            )
            message = f"`the other player` needs a game for two, but this can be played by {count}."
            raise mistake(message, node.span, hint)
        if count % 2:
            hint = "Allow only even numbers, like `players 4 or 6`."
            raise mistake(f"When {count} play, nobody sits opposite.", node.span, hint)
    return Opposite(me)
