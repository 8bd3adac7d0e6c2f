"""BrokenRule: only a few different lengths"""


def call_padded(f, heights):
    return f(heights)
