"""Mapping the wrong axis of one table gives inconsistent batch sizes."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/705"
KIND = "vmap-axes"
SILENT = False


def broken():
    def grade(exams, homework):
        return 0.7 * exams.mean() + 0.3 * homework.mean()

    def grade_class(exams, homework):
        return jax.vmap(grade, in_axes=(0, 1))(exams, homework)  # <- here

    return grade_class, (jnp.ones((5, 2)), jnp.ones((5, 3)))


def fixed():
    def grade(exams, homework):
        return 0.7 * exams.mean() + 0.3 * homework.mean()

    def grade_class(exams, homework):
        return jax.vmap(grade, in_axes=(0, 0))(exams, homework)

    return grade_class, (jnp.ones((5, 2)), jnp.ones((5, 3)))
