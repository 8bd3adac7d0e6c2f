"""WrongValues: appears twice"""


def swap_rows(m, i, j):
    m = m.at[i].set(m[j])
    return m.at[j].set(m[i])
