"""Links for guests elsewhere. No test runs the real `cloudflared`, or leaves loopback."""

import json
import signal
import socket
import ssl
import subprocess
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest
import segno
import stand_in_tunnel
from stand_in_tunnel import HOST
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rulesrun.cli.main import main
from rulesrun.table import server, tunnel
from rulesrun.terminal.qr import qr_code

BOX = f"echo 'T INF |  https://{HOST}  |'"


@pytest.fixture
def cloudflared(tmp_path, monkeypatch):
    """Makes this shell script the only program on the PATH."""

    def install(script):
        program = tmp_path / "cloudflared"
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        return str(program)

    return install


@pytest.fixture
def stand_in(tmp_path, monkeypatch, cloudflared):
    pem = tmp_path / "tls.pem"
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    words = f"openssl req -x509 {key} -subj /CN=test -addext subjectAltName=DNS:{HOST}".split()
    made = subprocess.run([*words, "-keyout", "-"], check=True, capture_output=True)
    pem.write_bytes(made.stdout)
    monkeypatch.setenv("STAND_IN", str(tmp_path))
    monkeypatch.setenv("TUNNEL_NAME", "the user's other tunnel")
    cloudflared(f'exec "{sys.executable}" "{stand_in_tunnel.__file__}" "$@"')
    return tmp_path


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_guest_sits_down_through_the_tunnel_which_closes_with_the_table(
    duel, stand_in, ending, request
):
    command = [sys.executable, "-m", "rulesrun", "serve", duel, "--json", "--port", "0", "--invite"]
    table = subprocess.Popen(command, stdout=subprocess.PIPE)
    request.addfinalizer(table.terminate)
    links = json.loads(table.stdout.readline())
    started = json.loads((stand_in / "started.json").read_text())
    you, guest, _ = links["seats"]
    assert you is None and all(
        link.startswith(f"https://{HOST}/t/") for link in (links["host"], guest)
    )

    def visit(origin):
        return connect(
            guest.replace("https", "wss") + "socket",
            sock=socket.create_connection(("127.0.0.1", started["port"])),
            ssl=ssl.create_default_context(cafile=stand_in / "tls.pem"),
            origin=origin,
            open_timeout=30,
        )

    with visit(f"https://{HOST}") as page:
        while "view" not in (message := json.loads(page.recv(30))):
            pass
    assert message["view"]["seat"] == 1
    with pytest.raises(InvalidStatus):
        visit("https://someone-else.trycloudflare.com")
    table.send_signal(ending)
    table.communicate(timeout=30)
    assert not psutil.pid_exists(started["pid"])


def test_without_cloudflared_it_says_how_to_get_it(duel, capsys, monkeypatch):
    monkeypatch.setenv("PATH", "nowhere")
    assert main(["serve", str(duel), "--port", "0", "--invite"]) == 2
    assert "cloudflared/releases" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("""echo 'failed: Post "https://api.trycloudflare.com/tunnel"'; exit 1""", "failed: Post"),
        (f"{BOX}; echo 'T ERR Failed to dial'; exec /bin/sleep 60", "could not open a tunnel"),
    ],
)
def test_a_tunnel_that_never_connects_gives_no_links(
    duel, capsys, monkeypatch, cloudflared, script, words
):
    cloudflared(script)
    monkeypatch.setattr(tunnel, "SECONDS_TO_CONNECT", 0.2 if "sleep" in script else 30)
    assert main(["serve", str(duel), "--port", "0", "--invite"]) == 2
    out, err = capsys.readouterr()
    assert words in err and "https" not in out


def test_a_tunnel_that_stops_is_missed(monkeypatch, cloudflared):
    program = cloudflared(f"{BOX}; echo 'T INF Registered tunnel connection'")
    monkeypatch.setattr(tunnel, "SECONDS_BEFORE_MISSED", 0)
    lost = threading.Event()
    with tunnel.tunnel_to("http://127.0.0.1:1", program, lost.set) as address:
        assert address == f"https://{HOST}" and lost.wait(30)


def test_a_qr_code_is_white_where_the_code_is():
    link = f"https://{HOST}/t/0123456789abcdefghijkl/"
    lines = [line[2:] for line in qr_code(link, is_coloured=False).split("\n")]
    dark = [[int(block not in f"█{half}") for block in line] for line in lines for half in "▀▄"]
    wanted = [list(row) for row in segno.make_qr(link, error="L").matrix_iter(border=2)]
    assert dark[: len(wanted)] == wanted


def test_the_home_network_comes_before_virtual_ones(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "vEthernet (WSL)": "192.168.80.1",
        "Ethernet 2": "192.168.56.1",
        "Ethernet": "192.168.1.9",
        "Bluetooth": "169.254.3.3",
        "Wi-Fi": "10.0.0.7",
    }
    listed = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in adapters.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    states = {name: SimpleNamespace(isup=name != "Ethernet") for name in adapters}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8420))
    assert server.address_of(listener, "0.0.0.0") == "http://10.0.0.7:8420"
    assert server.other_addresses(listener) == ["192.168.80.1", "192.168.56.1"]
    listed.clear()
    assert server.address_of(listener, "0.0.0.0") == "http://127.0.0.1:8420"


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_every_ipv6_address_includes_ipv4():
    with server.listen("::", 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1]), 30).close()
        assert listener.accept()[1][0] == "::ffff:127.0.0.1"


def test_the_table_has_the_designers_style(serve, duel):
    duel.with_suffix(".cards.css").write_text(".card-name { color: peru }")
    with socket.create_connection(("127.0.0.1", serve(duel).port), 30) as connection:
        connection.sendall(b"GET /static/card.css HTTP/1.0\r\nHost: localhost\r\n\r\n")
        assert connection.makefile("rb").read().rstrip().endswith(b".card-name { color: peru }")
