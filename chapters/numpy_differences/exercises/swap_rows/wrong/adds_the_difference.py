"""WrongValues: differ greatly in size"""


def swap_rows(m, i, j):
    return m.at[i].add(m[j] - m[i]).at[j].add(m[i] - m[j])
