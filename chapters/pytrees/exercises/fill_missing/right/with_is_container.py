from jaxbook.chapters.pytrees import is_container, reduce, traverse


def fill_missing(s, d):
    if s is None or not is_container(s):
        return d if s is None else s
    theirs = reduce(d, [], lambda child, found: [*found, child])
    return traverse(s, 0, lambda child, i: (fill_missing(child, theirs[i]), i + 1))[0]
