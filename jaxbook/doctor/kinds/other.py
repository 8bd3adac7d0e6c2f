"""An error that no other kind explains."""

from ...errors import summarise_error
from ..errors.crash import Crash
from ..kind import Kind
from ..report import Finding, finding


def unexplained(crash: Crash) -> Finding:
    """The error in its own words."""
    message = summarise_error(crash.error, 3) if crash.text else type(crash.error).__name__
    fix = "This is not one of the usual JAX mistakes. Check the values and shapes that this line uses."
    return finding("other", crash.place, message, fix)


KIND = Kind(
    "other",
    chapter="debugging",
    rank=1000,
    covers="any other exception, in JAX's or Python's own words",
)
