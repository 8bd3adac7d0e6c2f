"""BrokenRule: a second time"""


def total_weights(graph, output, weight):
    weights = dict.fromkeys(graph, 0.0)

    def send(name, w):
        weights[name] = weights[name] + w
        for argument, share in graph[name]:
            send(argument, share(w))

    send(output, weight)
    return weights
