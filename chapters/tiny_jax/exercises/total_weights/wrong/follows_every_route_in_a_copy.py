"""BrokenRule: follow every route"""


def total_weights(graph, output, weight):
    arguments = {name: [argument for argument, _ in pairs] for name, pairs in graph.items()}

    def height(name):
        return 1 + max(map(height, arguments[name]), default=0)

    weights = dict.fromkeys(graph, 0.0 * weight) | {output: weight}
    for name in sorted(graph, key=height, reverse=True):
        for argument, share in graph[name]:
            weights[argument] = weights[argument] + share(weights[name])
    return weights
