"""Differentiate by hand. With no `grad` to add up the devices' shares, you `psum` them."""

import jax


def ridge_gradient(w, xs, ys, weights):
    slope, total = jax.lax.psum((2 * (weights * (xs @ w - ys)) @ xs, weights.sum()), "batch")
    return slope / total + w
