"""Dask, on clusters and ports of the tests' own."""

import socket
import sys
import threading

import pytest
from dask_cluster import local_cluster, require_dask
from lab_games import FAIR, game

import rulesrun
from rulesrun import lab
from rulesrun.lab import cluster as clusters
from rulesrun.lab.study import Study, Version


@pytest.fixture
def distributed():
    return require_dask()


@pytest.fixture
def cluster(tmp_path):
    with local_cluster(tmp_path, 1) as started:
        yield started


def refusal(address):
    with pytest.raises(rulesrun.UsageError) as raised:
        lab.simulate(game(FAIR), 3, scheduler=address)
    return str(raised.value)


def test_a_missing_dask_is_asked_for_by_its_own_name(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    advice = refusal("unused")
    assert 'pip install "dask[distributed]"' in advice and "rulesrun[" not in advice


def test_an_address_with_no_scheduler(distributed, monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        assert "None answered" in refusal(f"tcp://127.0.0.1:{port}")
        for slip in (f"http://127.0.0.1:{port}", f"127.0.0.1:{port}x", "127.0.0.1", ""):
            assert "not a scheduler's address" in refusal(slip)
        reserved.listen()
        assert "None answered" in refusal(f"tcp://127.0.0.1:{port}")


def test_workers_with_other_code_are_refused(distributed, cluster):
    def change_code():
        clusters.fingerprint = lambda: "another commit"

    def remove_code():
        sys.modules["rulesrun.lab.cluster"] = None

    address = cluster.scheduler_address
    with distributed.Client(address, set_as_default=False) as client:
        assert "address of a worker" in refusal(next(iter(client.nthreads())))
        assert lab.simulate(game(FAIR), 3, scheduler=address)["games"] == 3
        for damage in (change_code, remove_code):
            client.run(damage)
            assert "A worker has a different rulesrun" in refusal(address)


def test_the_fingerprint_follows_the_code_but_not_its_line_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(clusters.resources, "files", lambda name: tmp_path)
    prints = []
    for code in (b"a = 1\n", b"a = 1\r\n", b"a = 2\n"):
        (tmp_path / "code.py").write_bytes(code)
        prints.append(clusters.fingerprint.__wrapped__())
    assert prints[0] == prints[1] != prints[2]


def test_losing_the_last_worker_is_told_and_a_new_one_carries_on(cluster, monkeypatch):
    told = []

    def tell(text):
        told.append(text)
        cluster.scale(1)

    def lose_worker(_, done, __):
        if done == 1:
            cluster.scale(0)
        if told:
            study.stop.set()

    monkeypatch.setattr(clusters, "_tell", tell)
    study = Study([Version.of(game(FAIR), ["random"])], games=10**9)
    study.run(scheduler=cluster.scheduler_address, on_progress=lose_worker)
    assert [text.partition(" to join")[0] for text in told] == [
        "The last worker has gone. Waiting for a worker"
    ]


def test_a_cluster_of_another_dask_is_named_as_the_likely_cause(distributed, cluster, capsys):
    def pretend(dask_worker):
        versions = distributed.versions.get_versions()
        packages = versions["packages"] | {"distributed": "2020.1.0"}
        dask_worker.handlers["versions"] = lambda packages_=packages, **_: {"packages": packages_}

    with distributed.Client(cluster.scheduler_address, set_as_default=False) as client:
        client.run(pretend)
    study = Study([Version.of(game(FAIR), ["random"])], games=10**9)
    closing = threading.Timer(0, cluster.close)
    study.run(
        scheduler=cluster.scheduler_address,
        on_progress=lambda _, done, __: closing.start() if done == 1 else None,
    )
    closing.join()
    assert "but 2020.1.0 on a worker" in capsys.readouterr().err
    assert "but 2020.1.0 on a worker" in study.interruption
    assert "went away" not in study.interruption
