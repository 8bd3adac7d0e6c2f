"""The Hessian is the Jacobian of the gradient, so this is one Jacobian-vector product. It is called
*forward-over-reverse*, and costs a few evaluations of `f`, whatever n is.
"""

import jax


def hvp(f, x, v):
    return jax.jvp(jax.grad(f), (x,), (v,))[1]
