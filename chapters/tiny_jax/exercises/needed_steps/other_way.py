"""Go forwards, and keep the set of steps that each result rests on. That takes more memory."""

def needed_steps(steps, outputs):
    sources = {}
    for result, _, args in steps:
        sources[result] = {result}.union(*(sources.get(arg, ()) for arg in args))
    return [any(result in sources.get(name, ()) for name in outputs) for result, _, _ in steps]
