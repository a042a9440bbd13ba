"""Turns Lark's tree for one line into the syntax tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from attrs import evolve
from lark import Token, Tree

from rulesrun.syntax import tree
from rulesrun.syntax.diagnostics import Diagnostic, Source, Span
from rulesrun.syntax.tree import Amount, Command, Declaration, Name, Node, Operation, Phrase

# Rules that keep their keywords, and become a Phrase.
_PHRASES = frozenset(
    {"holder", "routine_kind", "extreme", "deck_trait", "zone_trait", "combo_trait", "edge"}
    | {"menu_item", "expiry", "other", "up_to", "secretly", "force", "bound", "negated", "ability"}
    | {"add_sign", "multiply_sign", "reducer", "quantifier", "term_amount", "pattern", "worth"}
    | {"game_status", "setting", "unshown", "reopening", "any_order", "never", "if_any"}
)
_PLAIN_PHRASES = frozenset(
    {"me", "it", "other_players", "current_player", "previous", "enters", "leaves", "draws"}
    | {
        "does",
        "happens",
        "turn_edge",
        "phase_edge",
        "ranking",
        "term",
        "winning",
        "item",
        "eliminated",
    }
    | {"changes", "mine_changes", "argument"}
)
_SEQUENCES = frozenset({"names", "menu", "items", "names_of_bots"})
_OPERATIONS = frozenset(
    {"conditional", "or_", "and_", "not_", "is_", "is_bound", "is_between", "is_empty", "is_in"}
    | {"has", "makes", "knows", "can", "within", "minus", "reduce", "top", "position", "best"}
    | {"every", "random", "group", "list", "range"}
)
_NAMED_DECLARATIONS = frozenset({"option", "name_list", "deck", "combos", "define"})
_DECLARATIONS = frozenset(
    {"extends", "use", "title", "seats", "zones", "counters", "play", "score", "winner_ranking"}
    | {"winner_list", "trigger", "instead", "always", "ending", "final_round", "reactions"}
)
# A selection after one of these applies to its last operand: `count of my hand where ...`.
_OPEN_ENDED = frozenset({"or", "and", "not", "is", "is_bound", "is_in", "reduce", "top"})
_OPEN_ENDED |= {"random", "position", "every", "best"}
_PICKERS = frozenset({"count", "first", "top"})


class Builder:
    def __init__(
        self, source: Source, keyword_failures: dict[int, Callable[[], Diagnostic]]
    ) -> None:
        self._source = source
        self._keyword_failures = keyword_failures

    def build(self, item: Any) -> Any:
        if not isinstance(item, Tree):
            return item
        parts = []
        for child in item.children:
            parts.append(self.build(child))
        rule, meta = str(item.data), item.meta
        if rule in ("start", "inline", "starting"):
            return parts[0]
        span = Span(self._source, meta.line, meta.column, meta.end_line, meta.end_column)
        if rule in _SEQUENCES:
            return tuple(part for part in parts if not isinstance(part, Token))
        if rule in _PHRASES:
            return self._phrase(span, parts)
        if rule in _PLAIN_PHRASES:
            return Phrase(span, rule, tuple(parts))
        if rule in _OPERATIONS:
            return Operation(span, rule.rstrip("_"), tuple(parts))
        if rule in _NAMED_DECLARATIONS:
            return Declaration(span, rule, parts[0], tuple(parts[1:]))
        if rule in _DECLARATIONS:
            return Declaration(span, rule, None, tuple(parts))
        special: Callable[..., Any] | None = getattr(self, f"_read_{rule}", None)
        return special(span, *parts) if special else Command(span, rule.rstrip("_"), tuple(parts))

    def _phrase(self, span: Span, parts: list[Any]) -> Phrase:
        words, values = [], []
        for part in parts:
            if isinstance(part, Token) and part.type == "DIGITS":
                values.append(tree.Number(span, int(part)))
            elif isinstance(part, Token):
                words.append(str(part))
            elif part is not None:
                values.append(part)
        return Phrase(span, " ".join(words), tuple(values))

    def _read_name(self, span: Span, token: Token) -> Name:
        return Name(span, " ".join(token.split()), self._keyword_failures.get(token.start_pos or 0))

    def _read_number(self, span: Span, token: Token) -> Node:
        return tree.Number(span, int(token))

    def _read_text(self, span: Span, token: Token) -> Node:
        return tree.Text(span, str(token))

    def _read_which(self, span: Span, name: Name) -> Name:
        return name

    def _read_number_item(self, span: Span, number: Node) -> Node:
        return Phrase(span, "item", (None, number))

    def _read_negative_item(self, span: Span, number: tree.Number) -> Node:
        return Phrase(span, "item", (None, tree.Number(span, -number.value)))

    def _read_change(self, span: Span, declaration: Declaration) -> Node:
        return evolve(declaration, edit="change")

    def _read_remove(self, span: Span, kind: Token, name: Name, reason: Node | None) -> Node:
        return Declaration(span, kind.lower(), name, (reason,), edit="remove")

    def _read_remove_rule(self, span: Span, rule: Declaration) -> Node:
        return evolve(rule, edit="remove")

    def _read_routine(self, span: Span, kind: Phrase, name: Name, *parts: Any) -> Node:
        return Declaration(span, kind.words, name, parts)

    def _read_test(self, span: Span, title: tree.Text) -> Node:
        return Declaration(span, "test", Name(title.span, title.value))

    def _read_binary(self, span: Span, left: Node, sign: Phrase, right: Node) -> Node:
        if sign.words == "except":
            return _select(span, "except", left, right)
        return Operation(span, "binary", (sign.words, left, right))

    def _read_of(self, span: Span, name: Name, owner: Node) -> Node:
        return tree.Property(span, name, owner)

    def _read_possessive(self, span: Span, owner: Node, name: Name) -> Node:
        return tree.Property(span, name, owner)

    def _read_mine(self, span: Span, name: Name) -> Node:
        return tree.Property(span, name, Phrase(evolve(span, end_column=span.column + 2), "me"))

    def _read_its(self, span: Span, name: Name) -> Node:
        return tree.Property(span, name, Phrase(evolve(span, end_column=span.column + 3), "it"))

    def _read_quantified(self, span: Span, quantifier: Phrase, other: Phrase | None) -> Node:
        return tree.Quantified(span, quantifier.words, other is not None)

    def _read_exact_amount(self, span: Span, count: Node | None = None) -> Node:
        count = count or tree.Number(span, 1)
        return Amount(span, count, count)

    def _read_bounded_amount(self, span: Span, bound: Phrase, count: Node) -> Node:
        if bound.words.endswith("than"):
            sign = "+" if bound.words == "more than" else "-"
            count = Operation(count.span, "binary", (sign, count, tree.Number(span, 1)))
        is_floor = bound.words in ("at least", "more than")
        return Amount(span, count, None) if is_floor else Amount(span, None, count)

    def _read_up_to_amount(self, span: Span, most: Node) -> Node:
        return Amount(span, None, most)

    def _read_between_amount(self, span: Span, least: Node, most: Node) -> Node:
        return Amount(span, least, most)

    def _read_any_amount(self, span: Span) -> Node:
        return Amount(span, None, None)

    def _read_has_no(self, span: Span, pile: Node, thing: Node) -> Node:
        return Operation(span, "has", (pile, Amount(span, None, tree.Number(span, 0)), thing))

    def _read_where(self, span: Span, items: Node, condition: Node) -> Node:
        return _select(span, "where", items, condition)

    def _read_preferring(self, span: Span, items: Node, condition: Node) -> Node:
        return _select(span, "preferring", items, condition)

    def _read_with_extreme(self, span: Span, items: Node, extreme: Phrase, key: Node) -> Node:
        return _select(span, extreme.words, items, key)


def _select(span: Span, selector: str, items: Node, test: Node) -> Node:
    """Attaches a selection, or an `except`, to the nearest list on its left."""

    def inward(operand: Node) -> Node:
        start = operand.span
        return _select(evolve(span, line=start.line, column=start.column), selector, operand, test)

    if isinstance(items, tree.Property) and _picks(items):
        return evolve(items, span=span, owner=inward(items.owner))
    if isinstance(items, Operation):
        *first, last = items.operands
        if items.operator == "has" and selector == "where":
            pile = Operation(span, "select", (selector, first[0], test))
            return Operation(span, "has", (pile, first[1], last))
        if items.operator == "random" and last is None and first[0].key == "player":
            last = Name(first[0].span, "players")
        is_arithmetic = items.operator == "binary" and _picks(last)
        is_names_except = items.operator == "every" and selector == "except"
        if last and (items.operator in _OPEN_ENDED or is_arithmetic) and not is_names_except:
            return Operation(span, items.operator, (*first, inward(last)))
    if selector == "except":
        return Operation(span, "binary", (selector, items, test))
    return Operation(span, "select", (selector, items, test))


def _picks(node: Node) -> bool:
    if isinstance(node, tree.Property):
        is_written_with_of = (node.name.span.line, node.name.span.column) == (
            node.span.line,
            node.span.column,
        )
        return is_written_with_of and (node.name.key in _PICKERS or _picks(node.owner))
    return isinstance(node, Operation) and node.operator == "reduce"
