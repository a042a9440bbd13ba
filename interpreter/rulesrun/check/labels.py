"""How a move's label tells of a counter on a card: `Knight (tapped, wounds 2)`."""

from __future__ import annotations

import re

from rulesrun.ir.rules import Rules
from rulesrun.ir.types import Type


def mark(counter: str, value: object) -> str:
    if isinstance(value, bool):
        return counter if value else f"not {counter}"
    return f"no {counter}" if value is None else f"{counter} {value}"


def current_label(label: str, rules: Rules) -> str:
    """Version-1 saved games, and tests of their time, have `Knight (tapped True)`."""
    is_none_a_name = any(symbol.name.casefold() == "none" for symbol in rules.symbols)
    for counter in (counter for counter in rules.counters if counter.holder == "card"):
        may_be_none = counter.type is Type.PLAYER or not is_none_a_name
        for value in (True, False) if counter.type is Type.TRUTH else (None,) * may_be_none:
            former = rf"(?:(?<=\()|(?<=, )){re.escape(counter.name)} {value}(?=[,)])"
            label = mark(counter.name, value).join(re.split(former, label, flags=re.IGNORECASE))
    return label
