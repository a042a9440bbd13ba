"""Commands that people copy from a message into their own shell."""

from __future__ import annotations

import os
import re
import shlex
import sys


def command_line(*words: object) -> str:
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in ("rulesrun", *words))


def _quote_for_windows(word: str) -> str:
    """Double quotes suit Command Prompt, PowerShell and Git Bash alike.

    `subprocess.list2cmdline` quotes for a program, not a shell: it leaves `&` and `(` bare.
    """
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    # Only Command Prompt sets PROMPT, and only it leaves these two alone between double quotes.
    if re.search(r"[$`]", word) and "PROMPT" not in os.environ:
        return "'" + word.replace("'", "''") + "'"
    # A backslash would otherwise escape the quote after it.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
