"""Which statements of a Python file a definition needs, found without running any of them."""

from .dependencies import Dependencies
from .names import names_in

__all__ = ["Dependencies", "names_in"]
