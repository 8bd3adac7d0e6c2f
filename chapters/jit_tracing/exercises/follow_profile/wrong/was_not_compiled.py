"""BrokenRule: was not compiled"""


def follow_profile(m, p):
    return lambda km: m(km, p["kg"])
