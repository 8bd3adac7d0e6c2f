"""ProgramGrows: over = taps"""

from jaxbook.chapters.performance import fast_convolve


def long_correlation(s, k):
    return fast_convolve(s[None], k[None])[0]
