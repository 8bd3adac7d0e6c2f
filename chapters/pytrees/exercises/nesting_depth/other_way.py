"""Peel off one level at a time, with JAX's own `flatten_one_level`, and count the rounds."""

import jax


def nesting_depth(tree):
    depth, level = 0, [tree]
    while containers := [node for node in level if jax.tree_util.is_tree_node(type(node))]:
        depth += 1
        level = [child for c in containers for child in jax.tree_util.flatten_one_level(c)[0]]
    return depth
