"""Stands in for `cloudflared tunnel`: it logs as that does, and is a TLS proxy on loopback.

It works in the folder STAND_IN, where it finds `tls.pem` and leaves `started.json`.
"""

import argparse
import asyncio
import contextlib
import json
import os
import ssl
import sys
from pathlib import Path
from urllib.parse import urlsplit

HOST = "four-plain-test-words.trycloudflare.com"


def log(words):
    print(f"2025-01-01T00:00:00Z INF {words}", file=sys.stderr, flush=True)


async def copy(reader, writer):
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while data := await reader.read(65536):
            writer.write(data)


async def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--config", type=Path, required=True)
    parser.add_argument("--url", type=urlsplit, required=True)
    args, folder = parser.parse_args(), Path(os.environ["STAND_IN"])
    assert args.config.is_file() and args.url.hostname == "127.0.0.1"
    assert "TUNNEL_NAME" not in os.environ

    async def forward(reader, writer):
        answers, questions = await asyncio.open_connection("127.0.0.1", args.url.port)
        await asyncio.gather(copy(reader, questions), copy(answers, writer))

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "tls.pem")
    server = await asyncio.start_server(forward, "127.0.0.1", 0, ssl=tls)
    started = {"pid": os.getpid(), "port": server.sockets[0].getsockname()[1]}
    (folder / "started.json").write_text(json.dumps(started))
    log("Requesting new quick Tunnel on trycloudflare.com...")
    log("|  Your quick Tunnel has been created! Visit it at (it may take some time ...):  |")
    log(f"|  https://{HOST}                             |")
    log("Registered tunnel connection connIndex=0 protocol=quic")
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
