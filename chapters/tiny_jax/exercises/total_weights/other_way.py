"""Let each name ask its users for their weights. With the cache, each is found only once."""

from functools import cache


def total_weights(graph, output, weight):
    users = {name: [] for name in graph}
    for name, pairs in graph.items():
        for argument, share in pairs:
            users[argument].append((name, share))

    @cache
    def total(name):
        start = weight if name == output else 0.0 * weight
        return sum((share(total(user)) for user, share in users[name]), start)

    return {name: total(name) for name in graph}
