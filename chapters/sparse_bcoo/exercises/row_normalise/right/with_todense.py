def row_normalise(a):
    return a / a.sum(1).todense()[:, None]
