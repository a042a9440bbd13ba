import subprocess
import sys
from xml.etree import ElementTree


def test_one_item_for_each_test_with_readable_failures(write, fair):
    write("pytest.ini", "")
    write("fair.rules", fair + 'test "Inline"\n  play to the end\n')
    write("fair.test.rules", 'test "Work pays"\n  P1: Work\n  expect P1\'s coins is 4\n')
    variant = 'extends "fair"\r\nchange action Work\r\n  do nothing\r\nTEST "Own"\r\n  play on\r\n'
    write("lazy.rules", "").write_bytes(variant.encode("utf-16"))
    write("broken.rules", "players 2\nplay\n  dance\n")
    write("broken.test.rules", 'test "Never run"\n  play on\n')
    write("udev.rules", 'TEST=="/dev/null", MODE="0666"\n')
    for name in ("firestore.rules", "firestore.test.rules", "storage.test.rules"):
        write(name, "rules_version = '2';\nservice cloud.firestore {\n  match /test/{id} {}\n}\n")
    write("typo.rules", fair)
    write("typo.test.rules", 'tset "Never run"\n  play on\n')
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--junitxml=out.xml"], capture_output=True, text=True
    )
    cases = {
        (case.get("classname"), case.get("name")): case.findtext("failure")
        for case in ElementTree.parse("out.xml").iter("testcase")
    }
    assert run.returncode == 1
    assert {case: bool(failure) for case, failure in cases.items()} == {
        ("fair.rules", "Inline"): False,
        ("fair.test.rules", "Work pays"): False,
        ("lazy.rules", "Inline"): False,
        ("lazy.rules", "Work pays"): True,
        ("lazy.rules", "Own"): False,
        ("broken.test.rules", "the rules load"): True,
        ("typo.test.rules", "the rules load"): True,
    }
    failure = cases["lazy.rules", "Work pays"]
    assert "actual:   P1's coins is 3" in failure and "your variant changes this" in failure
    assert ".py" not in failure


def test_the_plugin_loads_no_engine_until_it_is_needed():
    code = "import sys, rulesrun.scenarios.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"lark", "rulesrun.api.game"} & set(loaded)
