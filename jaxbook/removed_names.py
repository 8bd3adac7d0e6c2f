"""Names that JAX has removed, and what to write today. The rows are in removed_names.toml."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Removal(NamedTuple):
    """Something that JAX has removed, and what to write today.

    `before` and `after` are lines of Python that use `jax`, `jnp`, a float vector `x`, a `key` and a
    pytree `params`.

    >>> print(Removal("jax.numpy.product", "jnp.product(x)", "jnp.prod(x)"))
    jax.numpy.product has been removed.
        before: jnp.product(x)
        today:  jnp.prod(x)
    """

    name: str
    before: str
    after: str
    note: str = ""

    def __str__(self) -> str:
        lines = [f"{self.name} has been removed.", f"before: {self.before}", f"today:  {self.after}"]
        return "\n    ".join(lines + [self.note] * bool(self.note))


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

COMMON = tuple(Removal(name, *row) for name, row in _TABLES["common"].items())
REMOVALS = COMMON + tuple(Removal(name, *row) for name, row in _TABLES["rarer"].items())
"""Chapter 10 lists the common ones, and `diagnose` knows them all."""
