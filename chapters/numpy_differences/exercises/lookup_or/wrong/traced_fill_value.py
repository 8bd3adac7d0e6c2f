"""BrokenRule: Did you pass `default` as `fill_value=`"""


def lookup_or(t, i, d):
    return t.at[i].get(mode="fill", fill_value=d, wrap_negative_indices=False)
