"""WrongValues: keeps the given weight"""

from functools import cache


def total_weights(graph, output, weight):
    @cache
    def total(name):
        shares = [share(total(user)) for user in graph for argument, share in graph[user] if argument == name]
        if shares:
            return sum(shares)
        return weight if name == output else 0.0

    return {name: total(name) for name in graph}
