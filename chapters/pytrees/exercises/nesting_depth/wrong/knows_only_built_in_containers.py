"""WrongValues: a registered class"""


def nesting_depth(t):
    if not isinstance(t, dict | list | tuple):
        return 0
    return 1 + max(map(nesting_depth, t.values() if isinstance(t, dict) else t), default=0)
