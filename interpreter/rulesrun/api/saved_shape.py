"""The fields of a saved game, and their types."""

from __future__ import annotations

from typing import Any, TypedDict, get_args

from cattrs import Converter

Setting = int | bool | str


class StoredRules(TypedDict):
    main: str
    files: dict[str, str]
    links: dict[str, dict[str, str]]


FIELDS: dict[str, Any] = {
    "players": int,
    "options": dict[str, Setting],
    "seed": int,
    "seats": list[str],
    "moves": list[tuple[int, str]],
    "held": list[tuple[int, str]],
    "extra": dict[Any, Any],
    "rules": StoredRules,
}


def first_unsound_field(data: dict[str, Any]) -> str | None:
    for key, shape in FIELDS.items():
        try:
            # cattrs takes any iterable for a list, so the field must also come back as it was.
            if _converter.unstructure(_converter.structure(data[key], shape), shape) != data[key]:
                return key
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            return key
    return None


def _exactly(value: object, shape: Any) -> object:
    """cattrs would make a number of `true` or `1.5`."""
    if type(value) not in (get_args(shape) or (shape,)):
        raise TypeError
    return value


_converter = Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list})
for _shape in (int, str, Setting):
    _converter.register_structure_hook(_shape, _exactly)
