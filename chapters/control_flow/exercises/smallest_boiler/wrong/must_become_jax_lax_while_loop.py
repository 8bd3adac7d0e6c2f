"""Raised: must become `jax.lax.while_loop`"""


def smallest_boiler(is_enough, most):
    low, high = 0, most
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle + 1, high)
    return low
