"""BrokenRule: must return a function"""


def follow_profile(m, p):
    return m(1.0, p["kg"])
