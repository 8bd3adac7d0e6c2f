"""The inputs that the task allows."""

from typing import Any

import jax
import numpy as np


def allows(network: Any, team: Any, examples: np.ndarray) -> bool:
    leaves, structure = jax.tree.flatten(team)
    members = [jax.tree.unflatten(structure, each) for each in zip(*leaves, strict=True)]
    return all((abs(network(member, example)) <= 1000).all() for member in members for example in examples)
