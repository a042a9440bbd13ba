class Refusal(Exception):
    """The code is outside the subset."""

    def __init__(self, reason: str, file: str = "", line: int = 0) -> None:
        super().__init__(reason)
        self.reason, self.file, self.line = reason, file, line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}" if self.file else self.reason

    def place(self, file: str, line: int) -> None:
        """The first place given, which is the innermost, stands."""
        if not self.file:
            self.file, self.line = file, line


class Unfinished(Exception):
    """Compiled code gave no result, so plain Python has to."""
