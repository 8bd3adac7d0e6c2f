"""A decoder-only transformer in plain JAX: make one, run it, and see what its heads attend to."""

import dataclasses
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from numpy.typing import ArrayLike

from .._shared.arguments import as_count, require_one_key
from ._arguments import as_tokens, require_model
from .layers import Attend, Params, Transformer, apply_block, embed, unembed

__all__ = ["Transformer", "attention_maps", "forward", "init_transformer", "stack_blocks"]


def init_transformer(
    key: jax.Array, *, vocabulary: int, context: int, width: int, heads: int, layers: int
) -> Transformer:
    """A transformer with random weights, for sequences of up to `context` tokens.

    >>> init_transformer(jax.random.key(0), vocabulary=11, context=8, width=12, heads=3, layers=2)
    Transformer(vocabulary=11, context=8, width=12, heads=3, layers=2)
    """
    require_one_key(key)
    given = dict(vocabulary=vocabulary, context=context, width=width, heads=heads, layers=layers)
    sizes = {name: as_count(name, size, least=1) for name, size in given.items()}
    if width % heads:
        raise ValueError(f"The heads share the width equally, but {heads} does not divide {width}.")
    return _init(key, **sizes)


def stack_blocks(model: Transformer) -> Transformer:
    """The same model with its layers stacked, so that `forward` runs them with `scan` and compiles only one.

    >>> model = init_transformer(jax.random.key(0), vocabulary=11, context=8, width=12, heads=3, layers=2)
    >>> stack_blocks(model).blocks["qkv"]["weight"].shape
    (2, 12, 36)
    """
    require_model(model)
    if isinstance(model.blocks, dict):
        return model
    return dataclasses.replace(model, blocks=jax.tree.map(lambda *each: jnp.stack(each), *model.blocks))


def forward(model: Transformer, tokens: ArrayLike) -> jax.Array:
    """The logits (t, vocabulary) of the token that follows each of `tokens` (t,).

    No position sees a later one, so padding at the end changes nothing before it. For a batch, use `vmap`.
    A token that is out of range raises an error, or gives NaN if it is traced.

    >>> model = init_transformer(jax.random.key(0), vocabulary=11, context=8, width=12, heads=3, layers=2)
    >>> forward(model, [3, 1, 4, 1, 5]).shape
    (5, 11)
    """
    return _forward(model, as_tokens(model, tokens))


def attention_maps(model: Transformer, tokens: ArrayLike) -> jax.Array:
    """Every head's attention weights on `tokens` (t,): shape (layers, heads, t queries, t keys).

    >>> model = init_transformer(jax.random.key(0), vocabulary=11, context=8, width=12, heads=3, layers=2)
    >>> maps = attention_maps(model, [3, 1, 4])
    >>> maps.shape, maps[1, 2, 0].tolist()
    ((2, 3, 3, 3), [1.0, 0.0, 0.0])
    """
    return _attention_maps(model, as_tokens(model, tokens))


@partial(jax.jit, static_argnames=("vocabulary", "context", "width", "heads", "layers"))
def _init(key: jax.Array, vocabulary: int, context: int, width: int, heads: int, layers: int) -> Transformer:
    keys = iter(jax.random.split(key, 2 + 4 * layers))

    def dense(inputs: int, outputs: int) -> Params:
        weight = jax.random.normal(next(keys), (inputs, outputs)) * inputs**-0.5
        return {"weight": weight, "bias": jnp.zeros(outputs)}

    def norm() -> Params:
        return {"scale": jnp.ones(width), "bias": jnp.zeros(width)}

    embedding, positions = (jax.random.normal(next(keys), (n, width)) for n in (vocabulary, context))
    blocks = [
        {
            "attention_norm": norm(),
            "qkv": dense(width, 3 * width),
            "out": dense(width, width),
            "mlp_norm": norm(),
            "up": dense(width, 4 * width),
            "down": dense(4 * width, width),
        }
        for _ in range(layers)
    ]
    return Transformer(embedding * width**-0.5, positions * width**-0.5, blocks, norm(), heads)


def _run_blocks(model: Transformer, tokens: jax.Array, attend: Attend) -> tuple[jax.Array, Any]:
    xs = embed(model, tokens, jnp.arange(len(tokens)))
    if isinstance(model.blocks, dict):
        return jax.lax.scan(lambda xs, block: apply_block(model, block, xs, attend), xs, model.blocks)
    extras = []
    for block in model.blocks:
        xs, extra = apply_block(model, block, xs, attend)
        extras.append(extra)
    return xs, jax.tree.map(lambda *each: jnp.stack(each), *extras)


@jax.jit
def _forward(model: Transformer, tokens: jax.Array) -> jax.Array:
    def attend(queries: jax.Array, keys: jax.Array, values: jax.Array) -> tuple[jax.Array, None]:
        return jax.nn.dot_product_attention(queries, keys, values, is_causal=True), None

    return unembed(model, _run_blocks(model, tokens, attend)[0])


@jax.jit
def _attention_maps(model: Transformer, tokens: jax.Array) -> jax.Array:
    def attend(queries: jax.Array, keys: jax.Array, values: jax.Array) -> tuple[jax.Array, jax.Array]:
        scores = jnp.einsum("qhd,khd->hqk", queries, keys) * queries.shape[-1] ** -0.5
        weights = jax.nn.softmax(scores, where=jnp.tri(len(tokens), dtype=bool))
        return jnp.einsum("hqk,khd->qhd", weights, values), weights

    return _run_blocks(model, tokens, attend)[1]
