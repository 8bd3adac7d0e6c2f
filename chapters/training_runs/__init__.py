"""Kill a training run part of the way through, to test that it can be resumed."""

from jaxbook.extras import require

require("flax.nnx", "grain", "orbax.checkpoint")

from ._killing import run_and_kill

__all__ = ["run_and_kill"]
