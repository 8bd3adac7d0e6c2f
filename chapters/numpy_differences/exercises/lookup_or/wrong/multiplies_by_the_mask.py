"""NotFinite: `default` is nan"""


def lookup_or(table, indices, default):
    inside = (indices >= 0) & (indices < len(table))
    return table[indices] * inside + default * ~inside
