"""WrongType: actual has shape"""


def row_normalise(a):
    return a.todense() / a.todense().sum(1, keepdims=True)
