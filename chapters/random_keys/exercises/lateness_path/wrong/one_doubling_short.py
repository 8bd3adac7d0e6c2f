"""BrokenRule: limit on the length"""

import jax


def lateness_path(key, shares):
    n = len(shares)
    late = jax.random.normal(key, (n,))
    for level in range(n.bit_length() - 1):
        gap = 2**level
        late = late.at[gap:].add(shares[gap:] * late[:-gap])
        shares = shares.at[gap:].multiply(shares[:-gap])
    return late
