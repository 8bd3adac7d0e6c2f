"""WrongValues: three places"""

import jax


def nesting_depth(tree):
    depth, level, seen = 0, [tree], {}
    while new := [n for n in level if jax.tree_util.is_tree_node(type(n)) and id(n) not in seen]:
        seen |= {id(node): node for node in new}
        depth += 1
        level = [child for node in new for child in jax.tree_util.flatten_one_level(node)[0]]
    return depth
