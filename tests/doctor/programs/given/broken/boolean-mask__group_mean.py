"""Selecting one team's rows with a mask fails under jit."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/secretflow/secretflow/issues/406"
KIND = "boolean-mask"
SILENT = False


def broken():
    @jax.jit
    def team_average(scores, teams, team):
        return scores[teams == team].mean()  # <- here

    return team_average, (jnp.array([3.0, 5.0, 8.0]), jnp.array([0, 1, 1]), 1)


def fixed():
    @jax.jit
    def team_average(scores, teams, team):
        return jnp.mean(scores, where=teams == team)

    return team_average, (jnp.array([3.0, 5.0, 8.0]), jnp.array([0, 1, 1]), 1)
