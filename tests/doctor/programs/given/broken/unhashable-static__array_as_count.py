"""A count that came out of a jnp calculation is refused as a static argument."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/6233"
KIND = "unhashable-static"
SILENT = False


def broken():
    votes_per_party = jax.jit(lambda votes, n: jnp.bincount(votes, length=n), static_argnums=1)

    def election(votes):
        parties = votes.max() + 1
        return votes_per_party(votes, parties)  # <- here

    return election, (jnp.array([0, 2, 2, 1]),)


def fixed():
    votes_per_party = jax.jit(lambda votes, n: jnp.bincount(votes, length=n), static_argnums=1)

    def election(votes):
        parties = int(votes.max()) + 1
        return votes_per_party(votes, parties)

    return election, (jnp.array([0, 2, 2, 1]),)
