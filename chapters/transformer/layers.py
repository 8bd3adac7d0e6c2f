"""The parts of a transformer, for one sequence. Chapter 22 builds its key-value cache from them."""

import dataclasses
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

Params = dict[str, Any]
Attend = Callable[[jax.Array, jax.Array, jax.Array], tuple[jax.Array, Any]]
"""Takes queries, keys and values, each (t, heads, size), and returns the mixed values and anything else."""

_STRIPS = 8


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Transformer:
    """The weights of a transformer with GPT-2's design, as a pytree.

    >>> from jaxbook.chapters.transformer import init_transformer
    >>> model = init_transformer(jax.random.key(0), vocabulary=5, context=8, width=4, heads=2, layers=1)
    >>> sorted(model.blocks[0]), model.blocks[0]["qkv"]["weight"].shape
    (['attention_norm', 'down', 'mlp_norm', 'out', 'qkv', 'up'], (4, 12))
    """

    embedding: jax.Array
    """Shape (vocabulary, width). It also turns the last layer's vectors into logits."""
    positions: jax.Array
    """Shape (context, width), where `context` is the length of the longest sequence."""
    blocks: list[Params] | Params
    """A list with a dict for each layer, or one such dict whose arrays are stacked along a first axis."""
    final_norm: Params
    heads: int = dataclasses.field(metadata={"static": True})
    epsilon: float = dataclasses.field(default=1e-5, metadata={"static": True})
    """What layer normalisation adds to the variance."""

    def __repr__(self) -> str:
        if not all(isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(self)):  # As after `tree.map`.
            return f"Transformer({vars(self)})"
        layers = len(self.blocks if isinstance(self.blocks, list) else self.blocks["out"]["bias"])
        return (
            f"Transformer(vocabulary={self.embedding.shape[-2]}, context={self.positions.shape[-2]}, "
            f"width={self.embedding.shape[-1]}, heads={self.heads}, layers={layers})"
        )


def linear(params: Params, xs: jax.Array) -> jax.Array:
    weight = params["weight"]
    if len(xs) > 1 or len(weight) % _STRIPS:
        return xs @ weight + params["bias"]
    # One token's product waits for memory. In strips of rows, each CPU core reads one unbroken run of it.
    strips = jnp.einsum("si,sio->so", xs.reshape(_STRIPS, -1), weight.reshape(_STRIPS, -1, weight.shape[1]))
    return strips.sum(axis=0, keepdims=True) + params["bias"]


def layer_norm(params: Params, xs: jax.Array, epsilon: float) -> jax.Array:
    centred = xs - xs.mean(axis=-1, keepdims=True)
    variance = jnp.mean(centred**2, axis=-1, keepdims=True)
    return centred * jax.lax.rsqrt(variance + epsilon) * params["scale"] + params["bias"]


def embed(model: Transformer, tokens: jax.Array, positions: jax.Array) -> jax.Array:
    """Shape (t, width). A traced token cannot raise an error, so one that is out of range gives NaN."""
    rows = model.embedding.at[tokens].get(mode="fill", wrap_negative_indices=False)
    return rows + model.positions.at[positions].get(mode="clip")  # Only padding lies past the end.


def apply_block(model: Transformer, block: Params, xs: jax.Array, attend: Attend) -> tuple[jax.Array, Any]:
    """The new `xs` (t, width) after one layer, and the second result of `attend`."""
    qkv = linear(block["qkv"], layer_norm(block["attention_norm"], xs, model.epsilon))
    mixed, extra = attend(*jnp.unstack(qkv.reshape(len(xs), 3, model.heads, -1), axis=1))
    xs = xs + linear(block["out"], mixed.reshape(xs.shape))
    hidden = jax.nn.gelu(linear(block["up"], layer_norm(block["mlp_norm"], xs, model.epsilon)))
    return xs + linear(block["down"], hidden), extra


def unembed(model: Transformer, xs: jax.Array) -> jax.Array:
    """The logits (..., vocabulary) for the last layer's `xs` (..., width)."""
    return jnp.inner(layer_norm(model.final_norm, xs, model.epsilon), model.embedding)
