def total_weights(graph, output, weight):
    weights = dict.fromkeys(graph, 0.0) | {output: weight}
    while graph:
        name = next(n for n in graph if all(a != n for pairs in graph.values() for a, _ in pairs))
        for argument, share in graph.pop(name):
            weights[argument] = weights[argument] + share(weights[name])
    return weights
