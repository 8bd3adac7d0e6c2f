"""With `y` fixed, the product is linear in `x`, and its transpose multiplies by `y.T`. Likewise for `y`.
Laying the stack out as one tall matrix makes the second product sum over the stack too.
"""

def matmul_shares(weight, x, y):
    k, m = y.shape
    return weight @ y.T, x.reshape(-1, k).T @ weight.reshape(-1, m)
