"""Adds to the built manual a page that plays each of the published games."""

from mkdocs.structure.files import File

from rulesrun import load
from rulesrun.sharing.page import Invitation, page_for

GAMES = ("beef", "churrascaria")


def on_files(files, config):
    for name in GAMES:
        page = page_for(load(name), Invitation())
        files.append(File.generated(config, f"play/{name}.html", content=page))
    return files
