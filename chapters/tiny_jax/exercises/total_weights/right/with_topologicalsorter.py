from graphlib import TopologicalSorter


def total_weights(graph, output, weight):
    order = TopologicalSorter({name: [a for a, _ in pairs] for name, pairs in graph.items()})
    weights = {name: 0 for name in graph} | {output: weight}
    for name in list(order.static_order())[::-1]:
        for argument, share in graph[name]:
            weights[argument] += share(weights[name])
    return weights
