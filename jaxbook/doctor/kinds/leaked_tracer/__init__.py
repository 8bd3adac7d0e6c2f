"""A tracer that outlives its transformation."""

from ...kind import Kind
from .stored import Leaks
from .used import leaked

KIND = Kind(
    "leaked-tracer",
    chapter="jit_tracing",
    rank=20,
    covers="a tracer outlives its transformation, whether or not it has been used",
    misses="an unused tracer inside a library's object, or more than four containers deep",
    explainers=(leaked,),
    detectors=(Leaks,),
)
