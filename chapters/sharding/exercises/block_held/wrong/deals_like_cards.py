"""WrongValues: like cards"""


def block_held(a, spec, n, at):
    return a[tuple(slice(at[s], None, n[s]) if s else slice(None) for s in spec)]
