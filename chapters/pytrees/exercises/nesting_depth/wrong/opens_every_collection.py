"""WrongValues: neither a set nor a `range`"""

import jax

from jaxbook.chapters.pytrees import is_container


def nesting_depth(tree):
    if isinstance(tree, list | tuple | set):
        children = tree
    elif is_container(tree):
        children = jax.tree_util.flatten_one_level(tree)[0]
    else:
        return 0
    return 1 + max(map(nesting_depth, children), default=0)
