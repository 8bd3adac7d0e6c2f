"""BrokenRule: follow every route"""


def total_weights(graph, output, weight):
    def height(name):
        return 1 + max([height(argument) for argument, _ in graph[name]], default=0)

    weights = dict.fromkeys(graph, 0.0 * weight) | {output: weight}
    for name in sorted(graph, key=height, reverse=True):
        for argument, share in graph[name]:
            weights[argument] = weights[argument] + share(weights[name])
    return weights
