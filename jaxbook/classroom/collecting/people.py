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


def _words(name: str) -> list[str]:
    return list(filter(None, map(letters, re.split(r"[\s,_-]+", name))))


def can_be_one_name(first: str, second: str) -> bool:
    """Whether every word of one name is in the other, perhaps shortened or in another order."""
    shorter, longer = sorted((_words(first), _words(second)), key=len)
    each_found = all(any(a.startswith(b) or b.startswith(a) for b in longer) for a in shorter)
    return each_found or sorted(letters(first)) == sorted(letters(second))


def is_in_canvas_name(in_download: str, in_roster: str) -> bool:
    """Whether a file is named after this student. Canvas runs a name's words together."""
    words, joined = _words(in_roster), letters(in_download)
    return joined in words or (bool(words) and all(word in joined for word in words))
