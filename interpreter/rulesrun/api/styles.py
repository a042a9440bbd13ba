"""A designer's own style sheet for the cards: `NAME.cards.css`, beside `NAME.rules`."""

from __future__ import annotations

import base64
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from rulesrun.api.loaded import Loaded
from rulesrun.api.looks import IMAGE_TYPES, file_beside
from rulesrun.syntax.decoding import decode
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span, refusing_deep_nesting
from rulesrun.syntax.paths import namesakes

ENDING = ".cards.css"
_FILE_TYPES = IMAGE_TYPES | {f".{kind}": f"font/{kind}" for kind in ("otf", "ttf", "woff", "woff2")}
_LARGEST = 50_000_000
_HINT = 'A style sheet can use pictures and fonts from its own folder, like url("art/paper.png").'


def own_css(game: Loaded) -> str:
    """Those of the games that it extends, then its own, with their pictures and fonts inside.

    It is safe inside a <style> element. Raises RulesError.
    """
    # Rules from a saved game have no folder to look in.
    files = [] if game.sources.sealed else [*reversed(game.merged.bases), game.sources.main]
    found = (namesakes(os.path.splitext(file)[0] + ENDING)[:1] for file in files)
    return "".join(_Sheet(path).css() for paths in found for path in paths).replace("</", r"<\/")


class _Sheet:
    def __init__(self, path: str) -> None:
        self._room = _LARGEST
        text = decode(self._read(Path(path), None), path).text
        self._source = Source(path, "\n".join(text.splitlines()))

    def css(self) -> str:
        import tinycss2

        with refusing_deep_nesting(Span.at(self._source, 1)):
            rules = tinycss2.parse_stylesheet(self._source.text, skip_comments=True)
            for node in _walk(rules):
                self._check(node)
            return f"\n{tinycss2.serialize(rules)}\n"

    def _check(self, node: Any) -> None:
        span = Span.at(self._source, node.source_line, node.source_column)
        if node.type == "error":
            hint = "Look for a missing or spare bracket or quote, here or just before."
            raise RulesError(Diagnostic("I can't read the style sheet here.", span, hint))
        if node.type == "at-rule" and node.lower_at_keyword == "import":
            raise RulesError(Diagnostic("A style sheet can't import another.", span, _HINT))
        if node.type == "url":
            node.representation = f"url({self._embedded(node, span)})"
        elif node.type == "function" and node.lower_name in ("url", "image-set"):
            for text in (part for part in node.arguments if part.type == "string"):
                text.representation = self._embedded(text, span)

    def _embedded(self, address: Any, span: Span) -> str:
        """In quotes. Pages also forbid all fetching, in case an address gets past this."""
        from tinycss2.serializer import serialize_string_value

        url = address.value
        if not url.lower().startswith(("data:", "#")):
            path, problem = file_beside(self._source.path, unquote(url), _FILE_TYPES)
            if "//" in url:
                problem = "is on the internet. Save a copy beside the style sheet."
            if problem or not path:
                raise RulesError(Diagnostic(f"`{url}` {problem}", span, _HINT))
            encoded = base64.b64encode(self._read(path, span)).decode()
            return f'"data:{_FILE_TYPES[path.suffix.lower()]};base64,{encoded}"'
        return f'"{serialize_string_value(url)}"'

    def _read(self, path: Path, span: Span | None) -> bytes:
        try:
            with path.open("rb") as file:
                data = file.read(self._room + 1)
        except OSError as error:
            raise RulesError(
                Diagnostic(f"I can't read `{path}`: {error.strerror}.", span)
            ) from None
        self._room -= len(data)
        if self._room < 0:
            message = f"`{path}` brings the style sheet to more than {_LARGEST // 10**6} MB."
            raise RulesError(Diagnostic(message, span))
        return data


def _walk(nodes: list[Any]) -> Iterator[Any]:
    for node in nodes:
        yield node
        for part in ("prelude", "content", "arguments"):
            yield from _walk(getattr(node, part, None) or [])
