"""Raised: immutable"""


def swap_rows(m, i, j):
    m[i], m[j] = m[j], m[i]
    return m
