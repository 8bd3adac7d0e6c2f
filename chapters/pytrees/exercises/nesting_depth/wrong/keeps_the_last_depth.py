"""WrongValues: returned = 2
wanted = 3
"""

from jaxbook.chapters.pytrees import is_container, reduce


def nesting_depth(t):
    return 1 + reduce(t, 0, lambda c, n: nesting_depth(c)) if is_container(t) else 0
