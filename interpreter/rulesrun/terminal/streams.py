"""Standard output and standard error, for the length of one command."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterator
from typing import IO, Any, TextIO, cast

from rulesrun.terminal.output import enable_escape_codes


class OutputFailed(Exception):
    """Standard output takes no more. It is no OSError, so that no file is blamed for it."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error.strerror or str(error))
        # Windows reports a closed pipe as an invalid argument.
        self.is_closed_pipe = isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL


@contextlib.contextmanager
def prepared() -> Iterator[None]:
    """Within this, a failed write of results raises OutputFailed, and one of messages is let go."""
    with (
        contextlib.redirect_stdout(_prepare(sys.stdout, is_needed=True)),
        contextlib.redirect_stderr(_prepare(sys.stderr, is_needed=False)),
    ):
        try:
            yield
        finally:
            sys.stdout.flush()


def _prepare(stream: TextIO | None, is_needed: bool) -> TextIO:
    if stream is None:
        stream = io.TextIOWrapper(io.BytesIO())
    if isinstance(stream, io.TextIOWrapper):
        # The same seed gives the same bytes, whatever the locale.
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    # Before rich looks at the console, which it does only once.
    enable_escape_codes(stream)
    return cast(TextIO, _Guarded(stream, is_needed))


class _Guarded:
    def __init__(self, stream: IO[Any], is_needed: bool) -> None:
        self._stream = stream
        self._is_needed = is_needed

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._stream, name)
        return _Guarded(found, self._is_needed) if name == "buffer" else found

    def write(self, data: str | bytes) -> int:
        try:
            self._stream.write(data)
        except OSError as error:
            self._give_up(error)
        return len(data)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        # Otherwise Python complains again as it flushes on the way out.
        with open(os.devnull, "wb") as nowhere, contextlib.suppress(io.UnsupportedOperation):
            os.dup2(nowhere.fileno(), self._stream.fileno())
        if self._is_needed:
            raise OutputFailed(error) from None
