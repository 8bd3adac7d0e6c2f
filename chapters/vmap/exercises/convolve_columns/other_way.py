"""Move the batch to the front yourself, and move it back afterwards."""

from jaxbook.chapters.vmap import batched_convolve


def convolve_columns(signals, kernels):
    return batched_convolve(signals.T, kernels).T
