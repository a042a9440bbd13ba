"""Writes the TextMate grammar from the Lark grammar's keywords.

    python -m rulesrun.editor.textmate > grammar/vscode/rules.tmLanguage.json

Patterns can't tell a keyword from a name as surely as the parser does. They take a word for a name
after `my`, `'s`, `the` or a declaring word, or when it has a capital, as names tend to.
"""

from __future__ import annotations

import json
from typing import Any

from rulesrun.syntax.grammar import keywords
from rulesrun.syntax.words import FORMS, RESERVED

_LETTER = r"[^\s!-/:-@\[-^`{-~\u201c\u201d\u2019]"
_WORD = rf"{_LETTER}+(?:-{_LETTER}+)*"
_START, _END = rf"(?<!{_LETTER})", rf"(?!-?{_LETTER})"
_DECLARING = "option|names|cards|zone|counter|combos|define|phase|action|reaction|event"


def _scope(name: str) -> dict[str, str]:
    return {"name": f"{name}.rules"}


def _match(pattern: str, name: str) -> dict[str, Any]:
    return {"match": pattern} | _scope(name)


def _captures(pattern: str, *names: str) -> dict[str, Any]:
    return {"match": pattern, "captures": {str(n): _scope(s) for n, s in enumerate(names, 1)}}


def grammar() -> dict[str, Any]:
    words = "|".join(sorted(keywords() | FORMS.keys()))
    reserved = "|".join(sorted(RESERVED | {form for form in FORMS if FORMS[form] in RESERVED}))
    name = rf"(?!(?i:{reserved}){_END}){_WORD}"
    row = {
        "begin": r"^\s*(?=\|)",
        "end": "$",
        "patterns": [
            _captures(r"(\|)\s*(#(?:\s[^|]*)?)$", "punctuation.separator", "comment.line"),
            _match(r"\\\|", "constant.character.escape"),
            _match(r"\|", "punctuation.separator"),
            _match(r"(?<=\|)\s*[+-]?[0-9]+\s*(?=\||$)", "constant.numeric"),
        ],
    }
    text = {
        "begin": r'["\u201c]',
        "end": r'["\u201d]|$',
        "patterns": [
            _match(r'\\["\\]', "constant.character.escape"),
            _match(r"\{[^{}]*\}", "constant.other.placeholder"),
        ],
    } | _scope("string.quoted.double")
    opening = rf"^((?i:(?:change\s+|remove\s+)?(?:each\s+\w+\s+has\s+)?(?:{_DECLARING})))"
    patterns = [
        row,
        _match("#.*", "comment.line"),
        text,
        _captures(
            rf"{opening}\s+({name}(?:\s*,\s*{name}(?=\s*[,:=]))*)",
            "keyword.control",
            "entity.name.function",
        ),
        _captures(rf"{_START}((?i:my|its))\s+({name})", "keyword.control", "variable.other"),
        # `the` also comes before keywords: skip the next turn, in the order.
        _match(rf"{_START}(?i:the)\s+(?!(?:next|order|start|top|current|other)\b){name}", "meta"),
        _captures(rf"['\u2019][sS]\s+({name})", "variable.other"),
        _match(rf"{_START}(?:{words}|(?i:{reserved})){_END}", "keyword.control"),
        _match(rf"{_START}[0-9]+{_END}", "constant.numeric"),
        _match(_WORD, "meta"),
        _match(r"[-+*/=%]", "keyword.operator"),
    ]
    return {
        "name": "rulesrun",
        "scopeName": "source.rules",
        "fileTypes": ["rules"],
        "comment": "Written by: python -m rulesrun.editor.textmate",
        "patterns": patterns,
    }


if __name__ == "__main__":
    print(json.dumps(grammar(), indent=2))
