"""WrongValues: not in the order of the computation"""


def total_weights(graph, output, weight):
    weights = dict.fromkeys(graph, 0.0) | {output: weight}
    for name in reversed(graph):
        for argument, share in graph[name]:
            weights[argument] = weights[argument] + share(weights[name])
    return weights
