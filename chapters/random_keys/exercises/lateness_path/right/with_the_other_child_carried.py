import jax
from jax import random as r


def lateness_path(key, shares):
    def step(carry, share):
        kept, spent = r.split(carry[0])[::-1]
        late = share * carry[1] + r.normal(spent)
        return (kept, late), late

    return jax.lax.scan(step, (key, 0.0), shares)[1]
