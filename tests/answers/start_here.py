WRONG = {
    "ball_speeds": [
        ("def ball_speeds(v): return (v**2).sum(1)", "Take the root"),
        ("def ball_speeds(v): return jnp.linalg.norm(v, axis=0)", "Each ball is a row"),
        (
            "def ball_speeds(v): return np.linalg.norm(v, axis=1)",
            "can be traced: `jnp.linalg.norm(v, axis=1)`",
        ),
    ],
    "sample_times": [
        ("def sample_times(duration, count): return jnp.linspace(0, duration, count)", "no longer jitted"),
        (
            "sample_times = jax.jit(lambda d, c: jnp.linspace(0, d, c), static_argnums=(0, 1))",
            "leave it traced",
        ),
        (
            "sample_times = jax.jit(jax.jit(lambda d, c: jnp.linspace(0, d, c)), static_argnums=1)",
            "every `jit` that it passes",
        ),
        ("sample_times = jax.jit(lambda d, c: jnp.arange(c) * d / c, static_argnums=1)", "the last is"),
    ],
    "slopes_at": [
        ("def slopes_at(f, xs): return jax.grad(jax.vmap(f))(xs)", "scalar-output"),
        (
            "def slopes_at(f, xs): return jax.vmap(lambda x: (f(x + 0.01) - f(x - 0.01)) / 0.02)(xs)",
            "nudging",
        ),
        ("def slopes_at(f, xs): return jnp.array([jax.grad(f)(x) for x in xs])", "grows with the number"),
    ],
}

RIGHT = {
    "sample_times": [
        """
        @jax.jit(static_argnames="count")
        def sample_times(duration, count):
            return jnp.linspace(0, duration, count)
        """
    ],
}
