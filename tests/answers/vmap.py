CONVOLVE = "from jaxbook.chapters.vmap import convolve\n"

WRONG = {
    "rescale_each": [
        ("def rescale_each(s): return (s - s.min()) / (s.max() - s.min())", "of the whole batch"),
        ("def rescale_each(s): return (s - s.min(0)) / (s.max(0) - s.min(0))", "rescaled each column"),
        (
            "def rescale_each(s): return jnp.stack([(r - r.min()) / (r.max() - r.min()) for r in s])",
            "grows with the number of signals",
        ),
    ],
    "convolve_shared": [
        (
            "def convolve_shared(s, k): return jax.vmap(lambda r: jnp.convolve(r, k, 'valid'))(s)",
            "kernel is flipped",
        ),
        (
            CONVOLVE + "def convolve_shared(s, k): return jax.vmap(convolve)(s, k)",
            "None if it is shared",
        ),
        (
            CONVOLVE
            + "def convolve_shared(s, k): return jax.lax.map(lambda r: convolve(r, k), s, batch_size=64)",
            "sequential loop",
        ),
        (
            """
            def convolve_shared(signals, kernel):
                def step(state):
                    i, out = state
                    return i + 1, out.at[i].set(jnp.correlate(signals[i], kernel))

                out = jnp.zeros((len(signals), signals.shape[1] - len(kernel) + 1))
                return jax.lax.while_loop(lambda state: state[0] < len(signals), step, (0, out))[1]
            """,
            "steps through the signals",
        ),
    ],
    "convolve_columns": [
        (CONVOLVE + "def convolve_columns(s, k): return jax.vmap(convolve, (1, 0))(s, k)", "`out_axes` says"),
        (
            CONVOLVE + "def convolve_columns(s, k): return jax.vmap(convolve, 1, 1)(s, k)",
            "inconsistent sizes",
        ),
    ],
    "pairwise_distances": [
        (
            "def pairwise_distances(x, y): return jnp.array([[jnp.linalg.norm(a - b) for b in y] for a in x])",
            "grows",
        ),
        ("def pairwise_distances(x, y): return ((x[:, None] - y) ** 2).sum(-1)", "squares of the distances"),
        ("def pairwise_distances(x, y): return jnp.linalg.norm(x - y[:, None], axis=-1)", "transposed"),
        (
            "def pairwise_distances(x, y): return jnp.sqrt((x**2).sum(1)[:, None] + (y**2).sum(1) - 2 * x @ y.T)",
            "clamp at 0",
        ),
        (
            "def pairwise_distances(x, y): return jax.lax.map(lambda p: jnp.linalg.norm(x - p, axis=1), y).T",
            "steps through the points of `ys`",
        ),
    ],
    "rolling": [
        (
            """
            def rolling(f, signals, width):
                starts = range(signals.shape[1] - width + 1)
                return jax.vmap(lambda s: jnp.stack([f(s[i : i + width]) for i in starts]))(signals)
            """,
            "grows with the number of windows",
        ),
        (
            """
            def rolling(f, signals, width):
                starts = jnp.arange(signals.shape[1] - width)
                return jax.vmap(jax.vmap(f))(signals[:, starts[:, None] + jnp.arange(width)])
            """,
            "last window is missing",
        ),
    ],
    "ragged_means": [
        (
            "def ragged_means(p, n): return (p * (1.0 * (jnp.arange(p.shape[1]) < n[:, None]))).sum(1) / n",
            "0 × NaN is NaN",
        ),
        ("def ragged_means(p, n): return p.sum(1) / n", "padding need not be zero"),
        (
            "def ragged_means(p, n): return jnp.where(jnp.arange(p.shape[1]) < n[:, None], p, 0).mean(1)",
            "divided by the padded length",
        ),
        ("def ragged_means(p, n): return jnp.stack([r[:k].mean() for r, k in zip(p, n)])", "Under `jit`"),
        (
            "def ragged_means(p, n): return jax.vmap(lambda r, k: r[jnp.arange(k)].mean())(p, n)",
            "mask the padding",
        ),
    ],
    "nearest_distances": [
        (
            "def nearest_distances(q, p): return jax.lax.map(lambda qp: qp[0].min(), (q, p), batch_size=100)",
            "maps everything that you give it",
        ),
        (
            "def nearest_distances(q, p): return jnp.linalg.norm(q[:, None] - p, axis=-1).min(1)",
            "(20000, 5000, 3)",
        ),
        (
            "def nearest_distances(q, p): return jax.lax.map(lambda x: jnp.linalg.norm(p - x, axis=1).min(), q)",
            "20,000 sequential steps",
        ),
    ],
}

RIGHT = {
    "convolve_shared": [
        """
        def convolve_shared(signals, kernel):
            count = signals.shape[1] - len(kernel) + 1

            def step(state):
                j, out = state
                return j + 1, out + kernel[j] * jax.lax.dynamic_slice_in_dim(signals, j, count, axis=1)

            out = jnp.zeros((len(signals), count))
            return jax.lax.while_loop(lambda state: state[0] < len(kernel), step, (0, out))[1]
        """,
        """
        @jax.jit
        def convolve_shared(signals, kernel):
            starts = range(signals.shape[1] - len(kernel) + 1)
            return jnp.stack([signals[:, i : i + len(kernel)] @ kernel for i in starts], axis=1)
        """,
    ],
    "pairwise_distances": [
        """
        def pairwise_distances(xs, ys):
            return jnp.sqrt(jnp.maximum((xs**2).sum(1)[:, None] + (ys**2).sum(1) - 2 * xs @ ys.T, 0))
        """
    ],
}
