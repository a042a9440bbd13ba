import pytest

from rulesrun.native import cache


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "compiled")
    monkeypatch.delenv("RULESRUN_NO_COMPILE", raising=False)
    return tmp_path / "compiled"
