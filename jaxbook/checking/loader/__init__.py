"""Find answers in a notebook or a .py file, and run what they depend on but not the lessons around them."""

from .answers import AnswerFile, LeftOut
from .sources import UnreadableFile, read_cells

__all__ = ["AnswerFile", "LeftOut", "UnreadableFile", "read_cells"]
