"""WrongValues: the sum of the children's depths"""

from jaxbook.chapters.pytrees import is_container, reduce


def nesting_depth(t):
    return reduce(t, 1, lambda c, n: n + nesting_depth(c)) if is_container(t) else 0
