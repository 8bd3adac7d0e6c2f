"""Keep the user's objects and files safe while `diagnose` runs their function, perhaps several times."""

from .protection import Protection

__all__ = ["Protection"]
