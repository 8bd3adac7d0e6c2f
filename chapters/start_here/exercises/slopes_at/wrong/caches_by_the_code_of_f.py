"""WrongValues: changes very quickly"""

import jax


compiled = {}


def slopes_at(f, xs):
    name = getattr(f, "__code__", f)
    return compiled.setdefault(name, jax.jit(jax.vmap(jax.grad(f))))(xs)
