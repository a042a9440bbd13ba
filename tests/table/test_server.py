"""The running server, over HTTP and WebSockets."""

import http.client
import json
import socket
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from rulesrun.api import saved
from rulesrun.cli.main import main
from rulesrun.table.server import LARGEST_MESSAGE


def get(server, link, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("GET", urlsplit(link).path, headers=headers)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response.status, body


def socket_to(link, **settings):
    return connect(link.replace("http", "ws", 1) + "socket", open_timeout=30, **settings)


def until(connection, test):
    while not test(message := json.loads(connection.recv(30))):
        pass
    return message


def test_it_answers_only_to_its_own_names_and_serves_only_its_own_files(serve, duel):
    (duel.parent / "art.png").write_bytes(b"picture")
    (duel.parent.parent / "outside.png").write_bytes(b"private")
    with duel.open("a") as file:
        file.write(
            "cards Art\n  | name | image |\n  | In | art.png |\n  | Out | ../outside.png |\n"
            "  | Rules | duel.rules |\n"
        )
    server = serve(duel, "--seats", "guest", "--allow-host", "table.test")
    guest = server.seats[0]
    assert get(server, guest)[0] == get(server, guest, Host="table.test")[0] == 200
    assert get(server, guest, Host="other.test")[0] == 403
    assert get(server, guest, Origin="http://other.test")[0] == 403
    with pytest.raises(InvalidStatus):
        socket_to(guest, origin="http://other.test")

    assert get(server, guest + "images/3") == (200, b"picture")
    missing = [guest + "images/4", guest + "images/5", guest + "saved-game", "/t/wrong/"]
    missing += ["/t/wrong/images/3", "/static/..%2Fapp.py", "/static/../app.py", "/duel.rules"]
    assert {get(server, path)[0] for path in missing} == {404}
    assert saved.from_data(json.loads(get(server, server.host + "saved-game")[1])).extra == {}

    with socket_to(guest) as connection, pytest.raises(ConnectionClosed) as closed:
        connection.send("x" * (LARGEST_MESSAGE + 1))
        until(connection, lambda _: False)
    assert closed.value.rcvd.code == 1009


def test_bots_play_and_an_included_file_is_watched(serve, duel, edit):
    variant = duel.parent.parent / "variant.rules"
    variant.write_text('extends "game/duel"\n')
    server = serve(variant, "--seats", "random")
    with socket_to(server.host) as host:
        until(host, lambda message: message.get("view", {}).get("is_over"))
        edit(duel, "Score a point.", "Land a blow.")
        game = until(host, lambda message: message["type"] == "game")["game"]
    assert game["cards"][0]["text"] == "Land a blow."


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--seats", "you,smrt"], "Did you mean `smart`?"),
        (["--seats", "you,you,you,you"], "4 seats named for 3 players"),
        (["--set", "force=9"], "from 1 to 5"),
    ],
)
def test_a_bad_call_is_explained(duel, capsys, flags, words):
    assert main(["serve", str(duel), "--port", "0", *flags]) == 2
    assert words in capsys.readouterr().err


def test_a_busy_port_is_explained(duel, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", str(duel), "--port", str(taken.getsockname()[1])]) == 2
    assert "already in use" in capsys.readouterr().err


def test_the_autosave_never_replaces_another_kind_of_file(duel, capsys):
    text = duel.read_text()
    assert main(["serve", str(duel), "--port", "0", "--autosave", str(duel)]) == 2
    assert duel.read_text() == text
