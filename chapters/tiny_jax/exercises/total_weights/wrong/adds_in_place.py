"""WrongValues: in place"""


def total_weights(graph, output, weight):
    order = []

    def visit(name):
        if name not in order:
            for argument, _ in graph[name]:
                visit(argument)
            order.append(name)

    visit(output)
    weights = {output: weight}
    for name in reversed(order):
        for argument, share in graph[name]:
            if argument in weights:
                weights[argument] += share(weights[name])
            else:
                weights[argument] = share(weights[name])
    return {name: weights.get(name, 0.0) for name in graph}
