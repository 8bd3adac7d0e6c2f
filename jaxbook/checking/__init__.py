"""Declare exercises, run their checks and word the feedback."""

from .catalogue import exercises, hint, solution
from .exercise import Exercise, Solution
from .feedback import require
from .result import Result
from .runner import check
from .techniques import (
    Technique,
    constant_size,
    floats,
    ints,
    logarithmic_size,
    no_large_intermediate,
    no_loop,
)
from .values import Arg, Case, Mistake, Values

__all__ = [
    "Arg",
    "Case",
    "Exercise",
    "Mistake",
    "Result",
    "Solution",
    "Technique",
    "Values",
    "check",
    "constant_size",
    "exercises",
    "floats",
    "hint",
    "ints",
    "logarithmic_size",
    "no_large_intermediate",
    "no_loop",
    "require",
    "solution",
]
