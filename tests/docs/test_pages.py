"""The pages that copy something stay equal to it."""

import argparse
import re

import manual_pages as manual
import pytest

from rulesrun.cli.commands import COMMANDS, parser_for
from rulesrun.syntax.grammar import keywords
from rulesrun.syntax.words import FORMS

SECTIONS = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", manual.read("docs/commands.md"), re.M))


def flags_in(section):
    """Each flag in the first column of the section's table, with the name of its value."""
    cells = re.findall(r"^\| (`-.*?) \|", section, re.MULTILINE)
    return {flag for cell in cells for flag in re.findall(r"`(.+?)`", cell)}


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_commands_page_lists_each_flag(command):
    section = SECTIONS[command or "Playing"]
    shared = {flag.split()[0]: flag for flag in flags_in(SECTIONS["Shared flags"])}
    named = re.findall(r"`(.+?)`", "".join(re.findall(r"^Shared: .*", section, re.MULTILINE)))
    real = {
        f"{flag} {action.metavar or ''}".strip()
        for action in parser_for(command)._actions
        for flag in action.option_strings
        if flag not in ("-h", "--help") and action.help != argparse.SUPPRESS
    }
    assert flags_in(section) | {shared[flag] for flag in named} == real


def test_commands_page_lists_each_command():
    assert {title for title in SECTIONS if title.islower()} == set(COMMANDS)
    listed = re.findall(r"^\| \[`rulesrun (\w+)`\]", manual.read("docs/commands.md"), re.MULTILINE)
    assert set(listed) == {"FILE", *COMMANDS}


def test_cheat_sheet_has_every_keyword():
    code = " ".join(
        re.findall(r"`([^`]+)`", manual.read("docs/cheat-sheet.md").replace("```", "`"))
    )
    words = {FORMS.get(word, word) for word in re.findall(r"[a-z]+", code.lower())}
    singulars = {word.removesuffix("s") for word in words}
    assert {word for word in keywords() if word.isalpha()} - words - singulars == set()


@pytest.mark.parametrize(
    ("page", "game"),
    [("README.md", "beef"), ("docs/index.md", "beef"), ("docs/variants.md", "beef-lamb")],
)
def test_quoted_rules_are_the_games_own(page, game):
    quotes = [
        paragraph.strip("\n") + "\n"
        for block in manual.blocks_of(page)
        if block.kind == "rules-part" and not block.title.endswith(".test.rules")
        for paragraph in block.text.split("\n\n")
    ]
    assert quotes
    for quote in quotes:
        assert quote in manual.read(f"games/{game}.rules")


def test_tutorial_files_are_the_steps_of_the_tutorial():
    versions = manual.versions_of("toadstool.rules", "docs/tutorial.md")
    files = [manual.read(path) for path in sorted(manual.ROOT.glob("examples/tutorial/*.rules"))]
    steps = [versions.index(text) for text in files]
    assert steps == sorted(steps)
    assert (files[0], files[-1]) == (versions[0], versions[-1])


def test_readme_links_to_every_page_and_to_nothing_missing():
    links = set(re.findall(r"\]\((?!https?:)([^)#]+)", manual.read("README.md")))
    assert {link for link in links if not (manual.ROOT / link).exists()} == set()
    pages = {page for page in manual.PAGES if page.count("/") == 1}
    assert pages - links == {"docs/index.md"}


def test_flags_and_card_looks_have_one_table_each():
    for row, home in (("| `--", "docs/commands.md"), ("| `corner` |", "docs/printing.md")):
        assert [page for page in manual.PAGES if "\n" + row in manual.read(page)] == [home]
