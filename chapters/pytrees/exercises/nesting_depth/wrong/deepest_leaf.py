"""WrongValues: deepest leaf"""

import jax


def nesting_depth(t):
    return max((len(p) for p, _ in jax.tree.leaves_with_path(t)), default=0)
