"""What goes wrong while a game is being played."""


class Fault(Exception):
    """A rule that cannot be carried out. The engine adds the line."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
