"""A report as one HTML page that needs no other file, no network and no script."""

from __future__ import annotations

import base64
from importlib import resources

import jinja2

from rulesrun.lab import charts, tables
from rulesrun.lab.wording import Data, counted


def html_report(data: Data) -> str:
    """`data` is what `simulate` or `compare` returned."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["image"] = _image
    source = resources.files("rulesrun.lab").joinpath("page.html").read_text(encoding="utf-8")
    return environment.from_string(source).render(
        data=data, charts=charts, tables=tables, counted=counted
    )


def _image(chart: charts.Chart) -> str:
    """As an image, a chart can run nothing, and its styles and ids can't clash with another's."""
    return "data:image/svg+xml;base64," + base64.b64encode(chart.svg.encode()).decode()
