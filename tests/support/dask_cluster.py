"""Dask for the tests, on loopback only."""

import importlib.util
import os

import pytest


def require_dask():
    if not importlib.util.find_spec("distributed"):
        assert os.environ.get("RULESRUN_REQUIRE_ALL") != "1", "Dask is required"
    return pytest.importorskip("distributed")


def local_cluster(folder, workers):
    return require_dask().LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(folder),
        silence_logs=60,
    )
