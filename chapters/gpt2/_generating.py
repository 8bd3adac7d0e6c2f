"""Score a text, and continue it with a key-value cache, without compiling for each length."""

import dataclasses
import math
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from numpy.typing import ArrayLike

from .._shared.arguments import as_count, is_traced, require_one_key
from ..jit_tracing import bucket_size, pad_to_bucket
from ..transformer import Transformer, forward
from ..transformer._arguments import as_tokens
from ..transformer.layers import apply_block, embed, unembed

Cache = list[tuple[jax.Array, jax.Array]]
"""The keys and values of each layer, each of shape (heads, slots, size)."""

_FEWEST_SLOTS = 128
_CHUNKS = 8
"""The prompt is read an eighth of the cache at a time, so that a short one costs little padding."""


def logits(model: Transformer, tokens: ArrayLike) -> jax.Array:
    """The logits (t, vocabulary) of the token that follows each of `tokens` (t,).

    >>> from jaxbook.chapters.transformer import init_transformer
    >>> model = init_transformer(jax.random.key(0), vocabulary=11, context=32, width=8, heads=2, layers=1)
    >>> logits(model, [3, 1, 4]).shape
    (3, 11)
    """
    checked = as_tokens(model, tokens)
    padded = pad_to_bucket(checked, smallest=16)[0][: len(model.positions)]
    with jax.default_matmul_precision("highest"):  # A GPU's default keeps fewer digits.
        return forward(model, padded)[: len(checked)]


def generate(
    model: Transformer,
    tokens: ArrayLike,
    steps: int,
    key: jax.Array | None = None,
    *,
    temperature: float | None = None,
    top_k: int | None = None,
) -> jax.Array:
    """The `steps` tokens that follow `tokens` (t,): the likeliest each time, or sampled if you give a `key`.

    Sampling divides the logits by `temperature`, which is 1 by default, and keeps the `top_k` largest.
    It does not stop at an end-of-text token. The prompt and the new tokens must fit in the model's context.
    It compiles once for up to 128 tokens in all, once for up to 256, and so on.

    >>> from jaxbook.chapters.transformer import init_transformer
    >>> model = init_transformer(jax.random.key(0), vocabulary=11, context=32, width=8, heads=2, layers=1)
    >>> generate(model, [3, 1, 4], 5, jax.random.key(1), temperature=0.8, top_k=4).shape
    (5,)
    """
    prompt, steps = as_tokens(model, tokens), as_count("steps", steps)
    if (total := len(prompt) + steps) > len(model.positions):
        raise ValueError(
            f"The text would be too long: {len(prompt):,} tokens and {steps:,} steps make {total:,}, "
            f"and this model has room for {len(model.positions):,}. Shorten the prompt or take fewer steps."
        )
    if key is not None:
        require_one_key(key)
    elif temperature is not None or top_k is not None:
        raise ValueError("temperature and top_k apply only to sampling, so also give a key.")
    temperature = 1.0 if temperature is None else temperature
    if not is_traced(temperature):
        if not 0 <= temperature < math.inf:
            raise ValueError(f"temperature must be finite and not negative, got {temperature}.")
        temperature = float(temperature)
    if top_k is not None:
        top_k = min(as_count("top_k", top_k, least=1), len(model.embedding))
    text, _ = pad_to_bucket(prompt, smallest=bucket_size(total, _FEWEST_SLOTS))
    with jax.default_matmul_precision("highest"):
        return _generate(model, text, len(prompt), steps, key, temperature, top_k)[:steps]


@partial(jax.jit, static_argnames="top_k")
def _generate(
    model: Transformer, text: jax.Array, length: Any, steps: Any, key: Any, temperature: Any, top_k: Any
) -> jax.Array:
    """The new tokens, then padding. Of the prompt and the steps, only the size of `text` is compiled in."""
    if isinstance(model.blocks, dict):  # On a CPU, `scan` would copy every weight again for each token.
        stacked, layers = model.blocks, range(len(model.blocks["out"]["bias"]))
        model = dataclasses.replace(
            model, blocks=[jax.tree.map(lambda x, i=i: x[i], stacked) for i in layers]
        )
    width, chunk, dtype = model.embedding.shape[1], len(text) // _CHUNKS, model.embedding.dtype
    empty = jnp.zeros((model.heads, len(text), width // model.heads), dtype)

    def read_chunk(index: jax.Array, state: tuple[jax.Array, Cache]) -> tuple[jax.Array, Cache]:
        start = index * chunk
        xs, cache = _extend(model, state[1], lax.dynamic_slice_in_dim(text, start, chunk), start)
        return xs[(length - 1) % chunk], cache

    def choose(step: Any, x: jax.Array) -> jax.Array:
        scores = unembed(model, x)
        if key is None:
            return jnp.argmax(scores).astype(text.dtype)
        return _sample(jax.random.fold_in(key, step), scores, temperature, top_k).astype(text.dtype)

    def write_token(step: jax.Array, state: tuple[jax.Array, Cache]) -> tuple[jax.Array, Cache]:
        new, cache = state
        xs, cache = _extend(model, cache, new[step - 1][None], length + step - 1)
        return new.at[step].set(choose(step, xs[0])), cache

    state = jnp.zeros(width, dtype), [(empty, empty)] * len(model.blocks)
    last, cache = lax.fori_loop(0, (length + chunk - 1) // chunk, read_chunk, state)
    return lax.fori_loop(1, steps, write_token, (jnp.zeros_like(text).at[0].set(choose(0, last)), cache))[0]


def _extend(model: Transformer, cache: Cache, tokens: jax.Array, start: Any) -> tuple[jax.Array, Cache]:
    """The last layer's vectors for `tokens`, which begin at position `start`, and the cache with them in."""
    positions = start + jnp.arange(len(tokens))
    # This also hides what the prompt's padding wrote, until a real token overwrites it.
    visible = jnp.arange(cache[0][0].shape[1]) <= positions[:, None]

    def attend(stored: Any, queries: jax.Array, *new: jax.Array) -> tuple[jax.Array, Any]:
        keys, values = (
            lax.dynamic_update_slice_in_dim(old, each.swapaxes(0, 1), start, axis=1)
            for old, each in zip(stored, new, strict=True)
        )
        scores = jnp.einsum("qhd,hkd->hqk", queries, keys) * queries.shape[-1] ** -0.5
        return jnp.einsum("hqk,hkd->qhd", jax.nn.softmax(scores, where=visible), values), (keys, values)

    xs, updated = embed(model, tokens, positions), []
    for block, stored in zip(list[Any](model.blocks), cache, strict=True):
        xs, stored = apply_block(model, block, xs, partial(attend, stored))
        updated.append(stored)
    return xs, updated


def _sample(key: jax.Array, scores: jax.Array, temperature: Any, top_k: int | None) -> jax.Array:
    candidates = jnp.arange(len(scores))
    if top_k is not None:
        scores, candidates = lax.top_k(scores, top_k)
    # The same draw as `categorical(key, scores / temperature)`, and still right at a temperature of 0.
    return candidates[jnp.argmax(scores + temperature * jax.random.gumbel(key, scores.shape))]
