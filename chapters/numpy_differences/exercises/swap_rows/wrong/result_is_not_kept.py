"""WrongValues: do you keep it?"""


def swap_rows(m, i, j):
    m.at[i].set(m[j]).at[j].set(m[i])
    return m
