"""A sparse matrix with the wrong `nse`, or used as a dense one."""

from ...kind import Kind
from .refused import changing_nse, dense_only, missing_nse, sparse_gradient
from .wrong_nse import SparseMisuse

KIND = Kind(
    "sparse-misuse",
    chapter="sparse_bcoo",
    rank=60,
    covers="`nse` missing, too small or growing without bound; a dense function on a BCOO",
    misses="a needless `todense()`",
    explainers=(missing_nse, changing_nse, sparse_gradient, dense_only),
    detectors=(SparseMisuse,),
)
