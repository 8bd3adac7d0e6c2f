"""WrongValues: oldest readings"""


def moving_average(xs, alpha):
    ys, shift = (alpha * xs).at[0].set(xs[0]), 1
    while shift < len(xs) - 1:
        ys, shift = ys.at[shift:].add((1 - alpha) ** shift * ys[:-shift]), 2 * shift
    return ys
