"""WrongValues: another function"""

import jax
import jax.numpy as jnp


programs = {}


def fleet_gradients(f, springs):
    kinds = [jax.tree.structure(spring) for spring in springs]
    rows = {}
    for kind in set(kinds):
        program = programs.setdefault(kind, jax.vmap(jax.grad(lambda row, kind=kind: f(kind.unflatten(row)))))
        rows[kind] = iter(
            program(jnp.array([jax.tree.leaves(s) for s, k in zip(springs, kinds) if k == kind]))
        )
    return [kind.unflatten(next(rows[kind])) for kind in kinds]
