"""Find answers in a notebook or a .py file, and run what they depend on but not the lessons around them."""

from .answers import AnswerFile
from .sources import UnreadableFile

__all__ = ["AnswerFile", "UnreadableFile"]
