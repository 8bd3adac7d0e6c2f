"""WrongValues: multiplied by the stored values"""


def brightest_on_ray(a, p):
    return (a.todense() * p).max(1)
