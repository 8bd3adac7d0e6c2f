"""`reduce` stops after one level, so the recursion is yours, and you can add 1 as you leave each container.
With no children, the accumulator stays at 0.
"""

from jaxbook.chapters.pytrees import is_container, reduce


def nesting_depth(tree):
    if not is_container(tree):
        return 0
    return 1 + reduce(tree, 0, lambda child, deepest: max(deepest, nesting_depth(child)))
