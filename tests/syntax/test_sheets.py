import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, Source
from rulesrun.syntax.sheets import read_sheet

CLEAN = "name,count,vp\nAnt,3,-1\nBig Bee,2,4\n"
TABLE = [["name", "count", "vp"], ["Ant", "3", "-1"], ["Big Bee", "2", "4"]]


def read(text):
    return [[cell for cell, _ in row] for row in read_sheet(Source("cards.csv", text))]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        '"Best" bugs; draft 2,,\n\n' + CLEAN,
        "Bugs, big, small, all\n" + CLEAN.replace(",", ";"),
        ",name,,count,vp\n,Ant,,3,-1\n,Big Bee,,2,4",
        'name,count,vp\n "Ant" ,3,-1,\n"Big\nBee",2,"4" ',
        'name,count,vp\nAnt,="3",\'-1\nBig Bee,"=""2""",4.0',
        "name;count;vp\nAnt;3,0;-1,00\nBig Bee;2;4",
        "name,count,vp\nAnt,3,-1\n\nName,Count,VP\nBig Bee,2,4",
        "name,count,vp\nAnt,\uff13,(1)\nBig Bee,2,4.00E+00",
        "name,count,vp\nAnt,3,1-\nBig Bee,2,4",
        CLEAN + "\nTotal,5,3\n",
        CLEAN + "TOTAL:,5,\n",
    ],
)
def test_same_table_however_it_was_saved(text):
    assert read(text) == TABLE


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("VP,NAME\n1,Ant", [["VP", "NAME"], ["1", "Ant"]]),
        ("name\nAnt\n\nBee", [["name"], ["Ant"], ["Bee"]]),
        ("name,a,b\nAnt,1\nBee", [["name", "a", "b"], ["Ant", "1", ""], ["Bee", "", ""]]),
        ("name;text\n2.0;'Tis a, b", [["name", "text"], ["2.0", "'Tis a, b"]]),
        ('name,text\nAnt,"a\nb, ""c"""', [["name", "text"], ["Ant", 'a b, "c"']]),
        (CLEAN + "Total Eclipse,1,2", [*TABLE, ["Total Eclipse", "1", "2"]]),
        ("name,vp\nA,1 200\nB,1.2E+03", [["name", "vp"], ["A", "1200"], ["B", "1200"]]),
        ("name,text\nA,(2)\nB,two", [["name", "text"], ["A", "(2)"], ["B", "two"]]),
        ("Title,Bugs\nCard,vp,x\nAnt,1,2", [["Card", "vp", "x"], ["Ant", "1", "2"]]),
        (CLEAN + "Name,1,2", [*TABLE, ["Name", "1", "2"]]),
    ],
)
def test_cards_that_only_look_odd(text, table):
    assert read(text) == table


def test_spans_point_at_the_cells():
    rows = read_sheet(Source("cards.csv", 'Title\nname,vp\n"A\nB",1\n\nC3, 3\n'))
    assert [row[0][1].line for row in rows] == [2, 3, 6]
    assert (str(rows[2][1][1]), rows[2][1][1].text) == ("cards.csv:6:5", "3")


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("\n,,\n", "empty", 1),
        ("Bugs\nbug,count\nAnt,3", "Row 2 is not a header", 2),
        (CLEAN + "Salt, Pepper,1,2", "Row 4 has 4 cells", 4),
        ("name,a,b\nAnt,x,\nSalt, Pepper,x,", "Row 3 has 4 cells", 3),
        ("name,,vp\nAnt,3,1", "column 2, which has no title", 2),
        ("bug,kind,vp\nAnt,Card,3", "Row 1 is not a header", 1),
        (CLEAN + "Total,9,9", "Row 4 looks like a row of totals", 4),
        (CLEAN + "Total cards,5,", "Row 4 looks like a row of totals", 4),
        (CLEAN + "Cat,1,1\nRazem,6,4", "Row 5 looks like a row of totals", 5),
        (CLEAN + ",5,3", "Row 4 has no name", 4),
        (CLEAN + "Draft two", "Row 4 holds only", 4),
        ("name,vp\nAnt,1\n\nDraft two,", "Row 4 holds only", 4),
        ("name,vp\nAnt,1\nNote: needs art", "Row 3 holds only", 3),
        (CLEAN + "\nNote: needs art, and names", "Row 5 looks like a note", 5),
        (CLEAN + "Cat;1;2", "Row 4 is all in one cell", 4),
        (CLEAN + "name,vp,count\nCat,1,2", "second header", 4),
        (CLEAN + '"Cat,1,2\nDog,1,2\n', "Row 4 opens a quote", 4),
        (CLEAN + '"Cat,1,2\n"Dog",1,2\n', "Row 4 opens a quote", 4),
        (CLEAN + '"Cat,1,2\nDog",1,2\n', "Row 4 opens a quote", 4),
        ('"Bugs\n' + CLEAN, "Row 1 opens a quote", 1),
        pytest.param("name\n" + "x" * 200_000, "too long", 2, id="long cell"),
        pytest.param("name\n" + "x\n" * 6000, "limit", limits.CARDS + 2, id="many rows"),
    ],
)
def test_doubtful_sheets_are_refused(text, message, line):
    with pytest.raises(RulesError) as caught:
        read(text)
    (diagnostic,) = caught.value.diagnostics
    assert message in diagnostic.message
    assert diagnostic.span.line == line
    assert diagnostic.hint


WORDS = st.text('ab,;" ', max_size=6).map(lambda text: f"x{text}".strip())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORDS, min_size=2, max_size=2), max_size=4), st.sampled_from(",;\t"))
def test_reads_back_what_a_csv_writer_wrote(rows, separator):
    file = io.StringIO()
    table = [["name", "text"], *rows]
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(table)
    assert read(file.getvalue()) == table


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["name", "sep=", "Total", *"\n\n,,;\t\"'= 1a"])).map("".join))
def test_any_text_gives_a_rectangle_or_a_located_mistake(text):
    try:
        assert len({len(row) for row in read(text)}) == 1
    except RulesError as error:
        assert error.diagnostics[0].span is not None
