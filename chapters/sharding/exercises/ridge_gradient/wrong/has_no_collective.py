"""Raised: same on every device"""


def ridge_gradient(w, xs, ys, c):
    return 2 * (c * (xs @ w - ys)) @ xs / c.sum() + w
