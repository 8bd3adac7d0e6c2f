"""WrongValues: counted from the end"""


def lookup_or(t, i, d):
    return t.at[i].get(mode="fill", fill_value=d)
