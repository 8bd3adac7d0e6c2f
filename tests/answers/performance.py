def stopwatch(warm, call, summary="np.median"):
    return f"""
def seconds_per_call(fn, x, repeats, clock):
    {warm}
    times = []
    for _ in range(repeats):
        start = clock()
        {call}
        times.append(clock() - start)
    return {summary}(times)
"""


def search(
    condition="(s[0] < count) & (s[1] < 0)", above="read(i) > limit", position="i * len(a) + a.argmax()"
):
    return f"""
def search_blocks(read, count, limit):
    def look(state):
        i = state[0]
        a = {above}
        return i + 1, jnp.where(a.any(), {position}, -1)
    return jax.lax.while_loop(lambda s: {condition}, look, (0, -1))[1]
"""


def hold(start, result="kept, kept"):
    return f"""
def hold_spikes(samples, jump):
    def step(last, row):
        kept = jnp.where(jnp.abs(row - last) > jump, last, row)
        return {result}
    return jax.lax.scan(step, {start}, samples)[1]
"""


WAIT = "jax.block_until_ready(fn(x))"
BYTES = "def size(tree): return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))\n"
SLICES = "g[i : len(g) - len(k) + 1 + i, j : g.shape[1] - k.shape[1] + 1 + j]"

WRONG = {
    "seconds_per_call": [
        (stopwatch(WAIT, WAIT, "(lambda t: sorted(t)[len(t) // 2])"), "middle two"),
        (stopwatch("pass", WAIT), "includes compilation"),
        (stopwatch(WAIT, "fn(x)"), "returns before its work is done"),
        (stopwatch("fn(x)", WAIT), "warm-up call is still running"),
        (stopwatch(WAIT, WAIT, "np.mean"), "That is the mean"),
        (stopwatch(WAIT, WAIT, "min"), "fastest call"),
        (stopwatch(WAIT, WAIT, "list"), "several values"),
        (stopwatch(WAIT, "np.asarray(fn(x))"), "also copies"),
        (stopwatch(WAIT, "fn(x).block_until_ready()"), "any pytree"),
        (stopwatch(WAIT, "jax.tree.leaves(fn(x))[0].block_until_ready()"), "all of each result"),
    ],
    "least_traffic": [
        (BYTES + "def least_traffic(fn, x): return size(x)", "must be written too"),
        (BYTES + "def least_traffic(fn, x): return size((x, fn(x)))", "without running anything"),
        ("def least_traffic(fn, x): return x.nbytes + jax.eval_shape(fn, x).nbytes", "no `.nbytes`"),
        (
            "def least_traffic(fn, x): return 4 * sum(a.size for a in jax.tree.leaves((x, jax.eval_shape(fn, x))))",
            "bytes in its dtype",
        ),
    ],
    "filter_grid": [
        (
            """
            def filter_grid(g, k):
                shape = (len(g) - len(k) + 1, g.shape[1] - k.shape[1] + 1)

                def add(n, total):
                    i, j = jnp.divmod(n, k.shape[1])
                    return total + k[i, j] * jax.lax.dynamic_slice(g, (i, j), shape)
                return jax.lax.fori_loop(0, k.size, add, jnp.zeros(shape))
            """,
            "a pass of its own",
        ),
        ("def filter_grid(g, k): return jax.scipy.signal.convolve2d(g, k, 'valid')", "flipped"),
        ("def filter_grid(g, k): return jax.scipy.signal.correlate(g, k, 'valid')", "library's convolution"),
        (
            f"def filter_grid(g, k): return jnp.stack([k[i, j] * {SLICES} for i, j in "
            "np.ndindex(k.shape)]).sum(0)",
            "all the windows",
        ),
        (
            """
            def filter_grid(g, k):
                h, w = k.shape
                return jnp.array([[(g[i:i + h, j:j + w] * k).sum() for j in range(g.shape[1] - w + 1)] for i in range(len(g) - h + 1)])
            """,
            "grows with the number of rows",
        ),
    ],
    "recent_totals": [
        (
            """
            def recent_totals(c, w):
                t, i = (jnp.cumsum(c * 1.0), jnp.arange(len(c)))
                return (t - jnp.where(i >= w, t[i - w], 0)).astype(int)
            """,
            "Keep them as integers",
        ),
        (
            "def recent_totals(c, w): return c.cumsum() - c.cumsum()[jnp.arange(len(c)) - w]",
            "counts from the end",
        ),
        (
            "def recent_totals(c, w): return c.cumsum() - c.cumsum()[jnp.maximum(jnp.arange(len(c)) - w, 0)]",
            "took away the first",
        ),
        ("def recent_totals(c, w): return jnp.convolve(c, jnp.ones(w, int))[: len(c)]", "`width` is traced"),
        (
            "def recent_totals(c, w): return jnp.convolve(c, jnp.arange(len(c)) < w)[: len(c)].astype(int)",
            "every window separately",
        ),
        (
            """
            def recent_totals(c, w):
                i = jnp.arange(len(c))
                return ((i <= i[:, None]) & (i > i[:, None] - w)) @ c
            """,
            "every window separately",
        ),
        (
            "def recent_totals(c, w): return jax.lax.fori_loop(0, w, lambda s, t: t + jnp.where(jnp.arange(len(c)) >= s, jnp.roll(c, s), 0), 0 * c)",
            "sequential loop",
        ),
    ],
    "long_correlation": [
        (
            "def long_correlation(s, k): return jnp.fft.ifft(jnp.fft.fft(s) * jnp.fft.fft(k, len(s)).conj()).real[: -len(k) + 1]",
            "expected (3,)",
        ),
        (
            "def long_correlation(s, k): return jnp.fft.ifft(jnp.fft.fft(s) * jnp.fft.fft(k, len(s)).conj())[: len(s) - len(k) + 1]",
            "Take `.real`",
        ),
        ("def long_correlation(s, k): return jnp.correlate(s, k)", "every dot product separately"),
        (
            "def long_correlation(s, k): return jnp.fft.irfft(jnp.fft.rfft(s) * jnp.fft.rfft(k, len(s)), len(s))[len(k) - 1 :]",
            "flipped",
        ),
        (
            "def long_correlation(s, k): return jnp.fft.irfft(jnp.fft.rfft(s) * jnp.fft.rfft(k, len(s)).conj())[: len(s) - len(k) + 1]",
            "guesses an even one",
        ),
        (
            """
            from jaxbook.chapters.performance import fast_convolve

            def long_correlation(s, k):
                return fast_convolve(s[None], k[None])[0]
            """,
            "number of taps",
        ),
    ],
    "hold_spikes": [
        (hold("samples[0]", "row, kept"), "previous *input*"),
        (hold("0 * samples[0]"), "compared with 0"),
        (hold("samples[0]").replace("> jump", ">= jump"), "more than `jump`"),
        (
            """
            def hold_spikes(s, jump):
                for t in range(1, len(s)):
                    s = s.at[t].set(jnp.where(abs(s[t] - s[t - 1]) > jump, s[t - 1], s[t]))
                return s
            """,
            "grows with the number of time steps",
        ),
    ],
    "search_blocks": [
        (
            search(
                position="i * len(a) + jax.lax.while_loop(lambda t: (t < len(a)) & ~a[t], lambda t: t + 1, 0)"
            ),
            "2 sequential loops",
        ),
        (search(position="a.argmax()"), "within one block"),
        (search(condition="s[1] < 0"), "was stopped after 100 calls"),
        (search(above="read(i) >= limit"), "equals the limit"),
        (search(condition="(s[0] < count - 1) & (s[1] < 0)"), "very last sample"),
        (
            """
            def search_blocks(read, count, limit):
                a = jax.vmap(read)(jnp.arange(count)).ravel() > limit
                return jnp.where(a.any(), a.argmax(), -1)
            """,
            "went on to read block 49",
        ),
        (
            """
            def search_blocks(read, count, limit):
                a = jnp.concatenate([read(i) for i in range(count)]) > limit
                return jnp.where(a.any(), a.argmax(), -1)
            """,
            "grows with the number of blocks",
        ),
    ],
}

RIGHT = {
    "seconds_per_call": [
        "import statistics\n"
        + stopwatch(
            f"jax.block_until_ready(x); {WAIT}",
            "jax.tree.map(lambda a: a.block_until_ready(), fn(x))",
            "statistics.median",
        )
    ],
    "recent_totals": [
        """
        def recent_totals(c, w):
            t, i = (jax.lax.associative_scan(jnp.add, c), jnp.arange(len(c)))
            return t - jnp.where(i >= w, t[i - w], 0)
        """,
        """
        def recent_totals(c, w):
            t = jnp.cumulative_sum(c, include_initial=True)
            return t[1:] - t[jnp.maximum(jnp.arange(1, len(t)) - w, 0)]
        """,
    ],
    "long_correlation": [
        """
        def long_correlation(s, k):
            n = 1 << len(s).bit_length()
            return jnp.fft.ifft(jnp.fft.fft(s, n) * jnp.fft.fft(k, n).conj()).real[:len(s) - len(k) + 1]
        """
    ],
    "search_blocks": [
        """
        def search_blocks(read, count, limit):
            i = jax.lax.while_loop(lambda i: (i < count - 1) & ~(read(i) > limit).any(), lambda i: i + 1, 0)
            a = read(i) > limit
            return jnp.where(a.any(), i * a.size + a.argmax(), -1)
        """
    ],
}
