"""The students in a roster, and how their names compare with those in a download."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    """One student's row."""

    row: int
    id: str
    name: str
    label: str
    logins: frozenset[str]
    """What a file in a plain folder may be named after."""


def folded(text: str) -> str:
    """The text without differences of case, spacing or how an accent is stored."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def letters(text: str) -> str:
    """Only the letters and digits, which is all that a file's name is sure to keep."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def shares_a_word(in_download: str, in_roster: str) -> bool:
    """Whether two names can be one person's. Canvas runs the words together, so a part will do."""
    words = filter(None, map(letters, re.split(r"[\s,_-]+", in_roster)))
    short = letters(in_download)
    return any(
        word in short or word.startswith(short) for word in words if len(word) > 1 or not word.isascii()
    )
