import json
import queue
import subprocess
import sys
import threading

import pytest

MAIN = 'players 2\nuse "parts/cards"\nplay\n  do nothing\nwinners: everyone\n'
TEST = 'test "Two"\n  expect the box has 2 cards\n'


@pytest.fixture
def next_run(write):
    write("game.rules", MAIN)
    write("parts/cards.rules", 'cards Goods from "goods.csv"\n')
    write("parts/goods.csv", "name,count\nApple,2\n")
    words = ["-m", "rulesrun", "test", "game.rules", "--watch", "--json", "--games", "1"]
    lines = queue.Queue()
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, text=True) as process:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in process.stdout])
        reader.start()
        yield lambda: json.loads(lines.get(timeout=60))["files"][0]
        process.terminate()
        reader.join()


def test_every_kind_of_save_runs_the_tests_again(write, next_run):
    def save(name, text):
        write("draft.tmp", text).replace(name)
        return next_run()

    assert next_run()["tests"] == []
    assert save("game.test.rules", TEST)["tests"][0]["status"] == "passed"
    assert save("parts/goods.csv", "name,count\nApple,3\n")["tests"][0]["status"] == "failed"
    assert save("game.rules", MAIN + 'use "parts/more"\n')["errors"]
    assert not save("parts/more.rules", "counter pot = 0\n")["errors"]
    assert save("parts/more.rules", "counter pot =\n")["errors"]
    with open("parts/more.rules", "a") as file:
        file.write("  1\n")
    assert not next_run()["errors"]
