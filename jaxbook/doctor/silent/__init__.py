"""One detector for each mistake that JAX lets pass without an error."""

from .bounds import Bounds
from .constant_keys import ConstantKeys
from .discarded import DiscardedUpdates
from .keys import KeyReuse
from .leaks import Leaks
from .nan_gradients import NanGradients
from .overflow import Overflow
from .precision import WideData
from .recompilation import Recompilation
from .side_effects import SideEffects
from .sparse import SparseMisuse
from .stale import StaleCaptures
from .unrolled import UnrolledLoops
from .zero_gradients import ZeroGradients

DETECTORS = (
    Bounds,
    DiscardedUpdates,
    Leaks,
    SideEffects,
    StaleCaptures,
    KeyReuse,
    ConstantKeys,
    NanGradients,
    ZeroGradients,
    Overflow,
    WideData,
    SparseMisuse,
    UnrolledLoops,
    Recompilation,
)

IMPORTANCE = (
    "leaked-tracer",
    "discarded-update",
    "side-effect",
    "stale-capture",
    "sparse-misuse",
    "precision-loss",
    "index-out-of-bounds",
    "nan-gradient",
    "zero-gradient",
    "key-reuse",
    "unrolled-loop",
    "recompilation",
)
"""Causes come before what they may cause, and wrong results before slow ones."""
