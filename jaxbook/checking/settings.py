"""The settings under which an answer is checked, so that the learner's own do not change the verdict."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

import jax
from jax.experimental.xla_metadata import set_xla_metadata

_QUICK = "jax_disable_most_optimizations"


class _Label:
    """Each is a new key in JAX's caches. All read alike, so that the compiled programs do not differ."""

    def __str__(self) -> str:
        return "check"


def fresh_traces() -> AbstractContextManager[Any]:
    """A block in which JAX traces and compiles everything anew, and after which its caches still hold.

    `jax.make_user_context` does the same, but making one empties every cache once.
    """
    return set_xla_metadata(jaxbook=_Label())


@contextmanager
def standard_settings(*, float32: bool, small: bool) -> Iterator[None]:
    """Turn off JAX's debugging switches. With `small` inputs, optimising takes more time than it saves."""
    with ExitStack() as stack:
        for setting in (
            jax.default_matmul_precision("highest"),  # A GPU's default would exceed the tolerances.
            jax.disable_jit(False),
            jax.debug_nans(False),
            jax.debug_infs(False),
            jax.debug_key_reuse(False),
            jax.check_tracer_leaks(False),
            jax.numpy_rank_promotion("allow"),
            jax.numpy_dtype_promotion("standard"),
            jax.transfer_guard("allow"),
            *[jax.enable_x64(False)] * float32,
        ):
            stack.enter_context(setting)
        if small and jax.default_backend() == "cpu":
            stack.callback(jax.config.update, _QUICK, jax.config.values[_QUICK])
            jax.config.update(_QUICK, True)
        yield
