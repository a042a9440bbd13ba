"""A card's numbers and text as they stand, where those are not what is printed on it."""

from __future__ import annotations

from rulesrun.engine.machine import Machine
from rulesrun.lower.build import Build
from rulesrun.wording.peeking import Peek
from rulesrun.wording.values import Data, item_name, plain_value
from rulesrun.wording.words import Viewer


class Present:
    """A change that rests on a card which the viewer can't see is left out."""

    def __init__(self, build: Build, m: Machine, viewer: Viewer) -> None:
        self._rules, self._faces = build.rules, m.faces
        self._peek = Peek(build, m, viewer) if build.rules.present_values else None

    def of(self, card: int) -> Data:
        """`present` by column, and `text`. Each is there only if something has changed it."""
        if self._peek is None:
            return {}
        rules, number = self._rules, self._faces[card]
        face, changed, cells = rules.faces[number], Data(), dict[str, str]()
        for key, (printed, present) in rules.present_values.items():
            value = self._peek.value(present, card)
            if value is not None and value != self._peek.value(printed, card):
                changed[rules.columns[key].name] = plain_value(rules, present.type, value)
                cells[key] = item_name(rules, present.type, value)
        found: Data = {"present": changed} if changed else {}
        if cells.keys() & face.text_parts[1::2]:
            shown = {key: rules.printed(key, number) for key in face.text_parts[1::2]}
            found["text"] = face.text_with(shown | cells)
        return found
