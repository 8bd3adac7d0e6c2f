"""Check a model's arguments: above all its tokens, since JAX itself accepts any index."""

from typing import Any

import numpy as np

from .._shared.arguments import is_traced
from .._shared.precision import on_host
from .layers import Transformer


def require_model(model: Any) -> None:
    if not isinstance(model, Transformer):
        raise TypeError(f"Expected a Transformer as the first argument, got a {type(model).__name__}.")


def as_tokens(model: Transformer, tokens: Any) -> Any:
    """`tokens` as an int32 vector that fits the model: in NumPy, unless they are traced."""
    require_model(model)
    array = on_host(tokens)
    if array.dtype.kind in "USO":
        raise TypeError(
            f"Expected tokens, which are integers, got a {type(tokens).__name__}. "
            "To turn text into tokens, use `tokenizer.encode(text).ids`."
        )
    if array.ndim != 1:
        raise ValueError(
            f"Expected one sequence of tokens, of shape (t,), got shape {array.shape}. "
            "For a batch, use `jax.vmap` with `in_axes=(None, 0)`."
        )
    if not len(array):
        raise ValueError("The sequence of tokens is empty. The model needs at least one token.")
    if array.dtype.kind not in "iu":
        raise TypeError(f"Tokens must be integers, got {array.dtype}.")
    if len(array) > len(model.positions):
        raise ValueError(
            f"The sequence is too long: it has {len(array):,} tokens, "
            f"and this model reads at most {len(model.positions):,}."
        )
    if not is_traced(array):
        array, vocabulary = np.asarray(array), len(model.embedding)
        if len(outside := np.flatnonzero((array < 0) | (array >= vocabulary))):
            raise ValueError(
                f"The token {array[outside[0]]} at position {outside[0]} is out of range. "
                f"This model's vocabulary has the tokens 0 to {vocabulary - 1}."
            )
    return array.astype(np.int32)
