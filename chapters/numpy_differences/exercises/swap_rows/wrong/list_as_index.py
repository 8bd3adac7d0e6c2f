"""Raised: Make the list an array"""


def swap_rows(m, i, j):
    return m.at[[i, j]].set(m[[j, i]])
