"""A report as one HTML page that needs no other file, no network and no script."""

from __future__ import annotations

import base64
from importlib import resources

import jinja2

from rulesrun.lab import charts, tables
from rulesrun.lab.verdict import layout, pictures
from rulesrun.lab.wording import Data, counted, item_name


def html_report(data: Data) -> str:
    """`data` is what `balance`, `simulate` or `compare` returned."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_template),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"image": _image, "item_name": item_name}
    environment.globals |= {"charts": charts, "tables": tables, "counted": counted}
    environment.globals |= {"layout": layout, "pictures": pictures}
    name = "verdict/page.html" if "fairness" in data else "page.html"
    return environment.get_template(name).render(data=data).lstrip()


def _template(name: str) -> str:
    return resources.files("rulesrun.lab").joinpath(name).read_text(encoding="utf-8")


def _image(chart: charts.Chart) -> str:
    """As an image, a chart can run nothing, and its styles and ids can't clash with another's."""
    return "data:image/svg+xml;base64," + base64.b64encode(chart.svg.encode()).decode()
