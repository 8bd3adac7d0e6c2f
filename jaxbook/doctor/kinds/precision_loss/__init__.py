"""Numbers that JAX's 32 bits cannot hold."""

from ...kind import Kind
from .large_ints import too_large
from .wide_data import WideData
from .wrapping import Overflow

KIND = Kind(
    "precision-loss",
    chapter="numpy_differences",
    rank=80,
    covers="64-bit data or requests cut to 32 bits so that the result changes; integer overflow",
    misses="rounding in data that was float32 already; `uint32` overflow, which hashes rely on",
    explainers=(too_large,),
    detectors=(Overflow, WideData),
)
