"""WrongValues: flows through the trust"""


def trusted_misfit(levels, readings):
    e = levels - readings
    t = 1 / (1 + e**2)
    return (t * e**2).sum() / t.sum()
