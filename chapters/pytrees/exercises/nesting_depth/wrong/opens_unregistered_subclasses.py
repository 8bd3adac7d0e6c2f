"""WrongValues: not registered"""

import jax


def nesting_depth(tree):
    if isinstance(tree, list | tuple):
        children = tree
    elif jax.tree_util.is_tree_node(type(tree)):
        children = jax.tree_util.flatten_one_level(tree)[0]
    else:
        return 0
    return 1 + max(map(nesting_depth, children), default=0)
