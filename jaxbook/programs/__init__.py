"""Look inside a JAX program: count its traces and compilations, and show and measure its jaxpr."""

from .counting import count_traces, record_compilations
from .jaxprs import Operation, Program, measure_jaxpr, scratch_bytes, show_jaxpr

__all__ = [
    "Operation",
    "Program",
    "count_traces",
    "measure_jaxpr",
    "record_compilations",
    "scratch_bytes",
    "show_jaxpr",
]
