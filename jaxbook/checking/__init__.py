"""Declare exercises, run their checks and word the feedback."""

from . import hard
from .blaming import blame_answer
from .catalogue import book_exercise, exercises, hint, register, solution
from .comparing import compare
from .describing import describe, listing
from .encoding import decode_result, encode_reference, encode_result
from .exercise import COMMON_RULES, Exercise, Solution
from .failures import (
    BrokenRule,
    Difference,
    Failure,
    LargeIntermediate,
    NotFinite,
    ProgramGrows,
    Raised,
    SequentialLoop,
    TimedOut,
    UsesCallback,
    Withheld,
    WrongShape,
    WrongSignature,
    WrongType,
    WrongValues,
    require,
)
from .loader import AnswerFile, LeftOut, UnreadableFile, read_cells
from .result import Result
from .runner import check
from .settings import fresh_traces
from .starters import misnamed
from .techniques import (
    Technique,
    constant_size,
    floats,
    ints,
    logarithmic_size,
    no_large_intermediate,
    no_loop,
    require_no_callback,
    trace_answer,
)
from .trials import AnswerKey, Trial
from .values import Arg, Case, Mistake, Values
from .wording import gist, headline, word
from .worker import Worker

__all__ = [
    # For learners.
    "Result",
    "check",
    "exercises",
    "hint",
    "solution",
    # To declare an exercise.
    "Arg",
    "Case",
    "Exercise",
    "Mistake",
    "Solution",
    "Technique",
    "Values",
    "constant_size",
    "floats",
    "hard",
    "ints",
    "logarithmic_size",
    "no_large_intermediate",
    "no_loop",
    # To write a technique's test.
    "blame_answer",
    "compare",
    "describe",
    "fresh_traces",
    "listing",
    "require",
    "require_no_callback",
    "trace_answer",
    # Failures, and their words.
    "BrokenRule",
    "Difference",
    "Failure",
    "LargeIntermediate",
    "NotFinite",
    "ProgramGrows",
    "Raised",
    "SequentialLoop",
    "TimedOut",
    "UsesCallback",
    "WrongShape",
    "WrongSignature",
    "WrongType",
    "WrongValues",
    "gist",
    "headline",
    "word",
    # To check saved files, and to judge in another process than the answer's.
    "COMMON_RULES",
    "AnswerFile",
    "AnswerKey",
    "LeftOut",
    "Trial",
    "UnreadableFile",
    "Withheld",
    "Worker",
    "book_exercise",
    "decode_result",
    "encode_reference",
    "encode_result",
    "misnamed",
    "read_cells",
    "register",
]
