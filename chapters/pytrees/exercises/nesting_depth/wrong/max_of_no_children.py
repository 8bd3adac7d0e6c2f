"""Raised: `default=`"""

import jax

from jaxbook.chapters.pytrees import is_container


def nesting_depth(t):
    return 1 + max(map(nesting_depth, jax.tree_util.flatten_one_level(t)[0])) if is_container(t) else 0
