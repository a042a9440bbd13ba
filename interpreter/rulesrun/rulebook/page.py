"""Lays a rulebook out as one web page, which also prints well."""

from __future__ import annotations

from importlib import resources

import jinja2

from rulesrun.printing.page import language_of
from rulesrun.printing.sizes import Size
from rulesrun.rulebook.model import Book


def render(book: Book, paper: Size | None = None) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    source = resources.files("rulesrun.rulebook").joinpath("page.html").read_text(encoding="utf-8")
    return environment.from_string(source).render(
        book=book, paper=paper, language=language_of(repr(book))
    )
