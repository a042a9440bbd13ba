import importlib
import os

import pytest


@pytest.fixture(scope="session")
def pyspiel():
    if os.environ.get("RULESRUN_REQUIRE_ALL") == "1":
        return importlib.import_module("pyspiel")
    return pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")


@pytest.fixture
def seeds():
    """One seed for each lock-step game. RULESRUN_REFEREE_GAMES=1000 is the full check."""
    return range(int(os.environ.get("RULESRUN_REFEREE_GAMES", "120")))
