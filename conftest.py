import os
import tempfile


def pytest_configure(config):
    """One folder of compiled games for the whole run and its subprocesses, and not the user's."""
    # Opponents at the terminal and the table would learn each game, and change their play midway.
    os.environ["RULESRUN_NO_LEARNING"] = "1"
    if "RULESRUN_COMPILED" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="rulesrun-", ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ["RULESRUN_COMPILED"] = folder.name
