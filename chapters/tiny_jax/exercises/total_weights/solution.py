"""`order` is an order in which the program could have run, called a *topological order*. In reverse, every
name comes after all that use it, so its weight is complete when its turn comes.
"""

def total_weights(graph, output, weight):
    order, seen = [], set()

    def visit(name):
        if name not in seen:
            seen.add(name)
            for argument, _ in graph[name]:
                visit(argument)
            order.append(name)

    visit(output)
    weights = dict.fromkeys(graph, 0.0 * weight) | {output: weight}
    for name in reversed(order):
        for argument, share in graph[name]:
            weights[argument] = weights[argument] + share(weights[name])
    return weights
