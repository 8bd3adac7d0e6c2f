"""A compiled function that still uses a value which has since changed."""

from ...kind import Kind
from .captured import StaleCaptures

KIND = Kind(
    "stale-capture",
    chapter="jit_static_classes",
    rank=50,
    covers="a global, closure variable, attribute or static argument that changed after tracing",
    misses="a change that you have not made yet",
    detectors=(StaleCaptures,),
)
