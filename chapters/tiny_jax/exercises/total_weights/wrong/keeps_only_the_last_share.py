"""WrongValues: two shares"""


def order_from(graph, name, found):
    if name not in found:
        for argument, _ in graph[name]:
            order_from(graph, argument, found)
        found.append(name)
    return found


def total_weights(graph, output, weight):
    weights = dict.fromkeys(graph, 0.0) | {output: weight}
    for name in reversed(order_from(graph, output, [])):
        for argument, share in graph[name]:
            weights[argument] = share(weights[name])
    return weights
