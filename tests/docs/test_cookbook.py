"""The cookbook quotes tested games, so a recipe can't drift from the file that proves it."""

import re

import manual_pages as manual
import pytest

PAGE = "docs/cookbook.md"
EXCERPTS = [block for block in manual.blocks_of(PAGE) if block.kind == "rules-part"]
FILES = {
    path.relative_to(manual.ROOT).as_posix(): manual.read(path)
    for folder in ("games", "examples")
    for path in (manual.ROOT / folder).rglob("*.rules")
}


def declarations(text):
    """Each unindented line, with all the lines that are indented under it."""
    return set(re.findall(r"^\S.*(?:\n +\S.*)*", text, re.MULTILINE))


def credited_file(excerpt):
    """The file named by the last "From `FILE`" above the excerpt."""
    above = manual.read(PAGE).splitlines()[: int(excerpt.place.rpartition(":")[2])]
    name = re.findall(r"From\s+`(\S+\.rules)`", "\n".join(above))[-1]
    return name if "/" in name else f"examples/mechanics/{name}"


@pytest.mark.parametrize("excerpt", EXCERPTS, ids=lambda block: block.text.splitlines()[0])
def test_an_excerpt_is_whole_declarations_of_the_file_that_it_credits(excerpt):
    quoted = declarations(excerpt.text)
    assert quoted
    assert quoted - declarations(FILES[credited_file(excerpt)]) == set()


def test_every_example_of_a_mechanic_is_mentioned():
    page = manual.read(PAGE)
    names = [path.rpartition("/")[2] for path in FILES if path.startswith("examples/mechanics/")]
    assert names and EXCERPTS
    assert [name for name in names if f"`{name}`" not in page] == []
