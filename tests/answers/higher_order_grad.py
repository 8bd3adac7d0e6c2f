STEP = """
def downhill_step(f, data, params, rate):
    (loss, residuals), gradient = jax.value_and_grad(f, argnums={argnums}, has_aux=True)(data, params)
    return {result}
"""
RATES = """
def range_rates(path, t, microphones):
    distances = lambda t: jnp.linalg.norm(path(t) - microphones, axis=1)
    return {}
"""
CLIPPED = """
def clipped_gradient(loss, params, examples, limit):
    g = jax.vmap(jax.grad(loss), (None, 0))(params, examples)
    lengths = jnp.linalg.norm(g, axis=1, keepdims=True)
    return {}
"""
DIAGONAL = """
def hessian_diagonal(f, x):
    n = len(x)
    product = lambda v: jax.jvp(jax.grad(f), (x,), (v,))[1]
    entry = lambda i: product(jax.nn.one_hot(i, n))[i]
    return {}
"""
GAUSS_NEWTON = """
def gauss_newton_step(residuals, x):
    J, r, total = jax.jacrev(residuals)(x), residuals(x), lambda x: jnp.sum(residuals(x) ** 2)
    return {}
"""
NORM = """
def safe_norm(x):
    s = jnp.sum(x**2)
    return {}
"""
GUARDED = """
def safe_norm(x):
    nonzero = {}
    return jnp.where(nonzero, jnp.linalg.norm(jnp.where(nonzero, x, 1.0)), 0.0)
"""

WRONG = {
    "downhill_step": [
        (STEP.format(argnums=0, result="params - rate * gradient, loss, residuals"), "or `data`"),
        (STEP.format(argnums=1, result="params + rate * gradient, loss, residuals"), "stepped uphill"),
        (STEP.format(argnums=1, result="params - gradient, loss, residuals"), "less `rate` times"),
        (
            STEP.format(argnums=1, result="params - rate * gradient, (loss, residuals)"),
            "`(new_params, loss, residuals)`",
        ),
        (STEP.format(argnums=1, result="(new := params - rate * gradient), *f(data, new)"), "after the step"),
    ],
    "range_rates": [
        (RATES.format("jax.jvp(distances, (t,), (1.0,))[0]"), "These are the distances"),
        (RATES.format("jax.jvp(distances, (t,), (t,))[1]"), "multiplied by `t`"),
        (RATES.format("jax.jacfwd(lambda t: distances(t) ** 2)(t)"), "squared distances"),
        (RATES.format("jax.grad(lambda t: distances(t).sum())(t)"), "sum of the rates"),
        (RATES.format("jax.jvp(distances, (t,), (1.0,))"), "`jax.jvp` returns a pair"),
        (RATES.format("jax.vjp(distances, t)[1](jnp.ones(len(microphones)))"), "one entry for each argument"),
        (RATES.format("jax.jvp(distances, (t,), (1,))[1]"), "Write 1.0"),
    ],
    "clipped_gradient": [
        (
            CLIPPED.format("g.mean(0) * jnp.minimum(1, limit / jnp.linalg.norm(g.mean(0)))"),
            "clipped the mean",
        ),
        (CLIPPED.format("g.clip(-limit, limit).mean(0)"), "clipped each entry"),
        (CLIPPED.format("(g * limit / lengths).mean(0)"), "stretched the short"),
        (CLIPPED.format("(g / lengths * jnp.minimum(lengths, limit)).mean(0)"), "0 / 0"),
        (CLIPPED.format("(g * limit / jnp.maximum(lengths, limit)).sum(0)"), "The result is the mean"),
        (
            CLIPPED.format("sum(r * limit / jnp.maximum(jnp.linalg.norm(r), limit) for r in g) / len(g)"),
            "grows with the number of examples",
        ),
    ],
    "nth_derivative": [
        ("def nth_derivative(f, n): return jax.grad(f)", "derivative n − 1"),
        (
            "def nth_derivative(f, n): return jax.grad(nth_derivative(f, n - 1) if n else f)",
            "derivative n + 1",
        ),
        (
            "def nth_derivative(f, n): return jax.grad(nth_derivative(f, n - 1) if n > 1 else f)",
            "n        = 0",
        ),
        ("def nth_derivative(f, n): jax.grad(f)", "expected a function"),
        ("def nth_derivative(f, n): return lambda x: jax.grad(f)(x) ** n", "slope of the one before"),
        ("def nth_derivative(f, n): return jax.grad(nth_derivative(f, n - 1))", "does n = 0 stop it?"),
        (
            """
            def nth_derivative(f, n):
                for _ in range(n):
                    f = lambda x: jax.grad(f)(x)
                return f
            """,
            "looks `f` up when it is called",
        ),
        (
            """
            def nth_derivative(f, n, h=2**-4):
                if n == 0:
                    return f
                lower = nth_derivative(f, n - 1)
                return lambda x: (lower(x + h) - lower(x - h)) / (2 * h)
            """,
            "step of a finite difference",
        ),
    ],
    "hvp": [
        ("def hvp(f, x, v): return v @ jax.jacrev(jax.grad(f))(x)", "builds an n × n array"),
        ("def hvp(f, x, v): return jax.grad(lambda x: jax.grad(f)(x).sum())(x) * v", "summed the gradient"),
        ("def hvp(f, x, v): return jax.jvp(jax.grad(f), (v,), (x,))[1]", "changed places"),
        ("def hvp(f, x, v): return jax.jvp(jax.grad(f), (x,), (v,))", "returns a pair"),
        ("def hvp(f, x, v): return jax.vjp(jax.grad(f), x)[1](v)", "one entry for each argument"),
        ("def hvp(f, x, v): return jax.jvp(jax.grad(f), (x,), (v,))[0]", "the gradient itself"),
        ("def hvp(f, x, v): return jax.jvp(f, (x,), (v,))[1]", "only a first derivative"),
        ("def hvp(f, x, v): return jax.jvp(f, (x,), (v,))[0]", "This is `f(x)`"),
        (
            "def hvp(f, x, v): return (jax.grad(f)(x + v / 64) - jax.grad(f)(x - v / 64)) * 32",
            "step of a finite difference",
        ),
    ],
    "hessian_diagonal": [
        (DIAGONAL.format("product(jnp.ones(n))"), "sums of the Hessian's rows"),
        (DIAGONAL.format("jax.vmap(entry)(jnp.arange(n))"), "(20000, 20000)"),
        (DIAGONAL.format("jax.lax.map(lambda v: product(v) @ v, jnp.eye(n))"), "builds an n × n array"),
        (DIAGONAL.format("jnp.stack([entry(i) for i in range(n)])"), "grows with the number of coordinates"),
    ],
    "gauss_newton_step": [
        (GAUSS_NEWTON.format("x + jnp.linalg.lstsq(J, r)[0]"), "wrong way"),
        (GAUSS_NEWTON.format("jnp.linalg.lstsq(J, -r)[0]"), "This is the step d"),
        (GAUSS_NEWTON.format("x - jnp.linalg.solve(J, r)"), "J is not square"),
        (GAUSS_NEWTON.format("x - jnp.linalg.inv(J) @ r"), "J is not square"),
        (GAUSS_NEWTON.format("x - J.T @ r"), "as small as it can be"),
        (
            GAUSS_NEWTON.format("x - jnp.linalg.solve(jax.hessian(total)(x), jax.grad(total)(x))"),
            "Newton's step",
        ),
    ],
    "safe_norm": [
        (NORM.format("jnp.sqrt(s + 1e-12)"), "A small constant"),
        (NORM.format("jnp.sqrt(s + 1e-37)"), "exactly 0"),
        (NORM.format("jnp.linalg.norm(x + 1e-8)"), "A small constant"),
        (NORM.format("jnp.where(s > 1e-12, jnp.sqrt(jnp.where(s > 1e-12, s, 1)), 0)"), "a threshold"),
        (NORM.format("jnp.where(s > 0, jnp.sqrt(s), 0)"), "A single `where`"),
        (NORM.format("jnp.sqrt(jnp.where(s > 0, s, 1))"), "A second `where`"),
        (NORM.format("jnp.abs(x).sum()"), "the root of the sum of the squares"),
        (GUARDED.format("jnp.any(x > 0)"), "treated as the origin"),
        (GUARDED.format("jnp.any(x < 0)"), "treated as the origin"),
        (GUARDED.format("jnp.all(x != 0)"), "treated as the origin"),
        (GUARDED.format("x[0] != 0"), "treated as the origin"),
        (GUARDED.format("x.max() != 0"), "treated as the origin"),
        (GUARDED.format("x.sum() != 0"), "treated as the origin"),
        (NORM.format("jnp.sqrt(s) if s > 0 else 0.0"), "Under `jit`"),
        (
            NORM.format("jnp.where(x.sum() == 0, 0, jnp.sqrt(jnp.where(x.sum() == 0, 1, s)))"),
            "recognise the origin",
        ),
    ],
}

RIGHT = {
    "downhill_step": [
        """
        def downhill_step(f, data, params, rate):
            loss, pull_back, residuals = jax.vjp(f, data, params, has_aux=True)
            return params - rate * pull_back(jnp.ones_like(loss))[1], loss, residuals
        """
    ],
    "range_rates": [
        RATES.format("jax.jacrev(distances)(t)"),
        RATES.format("jax.jvp(distances, (t,), (jnp.ones_like(t),))[1]"),
    ],
    "clipped_gradient": [CLIPPED.format("jnp.where(lengths > limit, g * limit / lengths, g).mean(0)")],
    "nth_derivative": [
        "def nth_derivative(f, n): return jax.jacfwd(nth_derivative(f, n - 1)) if n else f",
        "def nth_derivative(f, n): return jax.jit(jax.grad(nth_derivative(f, n - 1))) if n else f",
        "def nth_derivative(f, n): return nth_derivative(lambda x: jax.jvp(f, (x,), (1.0,))[1], n - 1) if n else f",
        """
        from jax.experimental.jet import jet

        def nth_derivative(f, n):
            return (lambda x: jet(f, (x,), ([1.0] + [0.0] * (n - 1),))[1][-1]) if n else f
        """,
    ],
    "hvp": [
        "def hvp(f, x, v): return jax.grad(lambda x: jax.jvp(f, (x,), (v,))[1])(x)",
        "def hvp(f, x, v): return jax.vjp(jax.grad(f), x)[1](v)[0]",
        "def hvp(f, x, v): return jax.linearize(jax.grad(f), x)[1](v)",
        "def hvp(f, x, v): return jax.jacfwd(lambda t: jax.grad(f)(x + t * v))(0.0)",
    ],
    "hessian_diagonal": [
        DIAGONAL.format("jax.lax.map(entry, jnp.arange(n), batch_size=64)"),
        DIAGONAL.format("jax.lax.fori_loop(0, n, lambda i, out: out.at[i].set(entry(i)), jnp.zeros(n))"),
    ],
    "gauss_newton_step": [
        GAUSS_NEWTON.format("x - jnp.linalg.inv(J.T @ J) @ J.T @ r"),
        GAUSS_NEWTON.format("x - jnp.linalg.pinv(J) @ r"),
    ],
    "safe_norm": [
        NORM.format("jax.lax.cond(s > 0, jnp.sqrt, jnp.zeros_like, s)"),
        NORM.format("jnp.where(s > 0, jnp.sqrt(jnp.maximum(s, 1e-36)), 0)"),
        # On the way back this `where` comes after the root, so it discards the infinite slope.
        NORM.format("jnp.sqrt(jnp.where(s > 0, s, 0))"),
        """
        def safe_norm(x):
            largest = jax.lax.stop_gradient(jnp.abs(x).max())
            scaled = jnp.where(largest > 0, x / jnp.where(largest > 0, largest, 1), 1)
            return largest * jnp.linalg.norm(scaled)
        """,
        """
        @jax.custom_jvp
        def safe_norm(x):
            return jnp.linalg.norm(x)

        @safe_norm.defjvp
        def rule(primals, tangents):
            norm = safe_norm(primals[0])
            return norm, (primals[0] / jnp.where(norm > 0, norm, 1)) @ tangents[0]
        """,
    ],
}
