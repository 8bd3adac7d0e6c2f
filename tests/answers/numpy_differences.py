LARGEST_DROPS = """
def largest_drops(volumes, cells, n):
    options = dict(mode="drop", wrap_negative_indices={wrap})
    largest = jnp.zeros(n).at[cells].max(volumes, **options)
    numbers = jnp.where(volumes == largest[cells], {sign} * jnp.arange(len(cells)), len(cells))
    first = jnp.full(n, len(cells)).at[cells].min(numbers, **options)
    return jnp.where(first == len(cells), -1, jnp.abs(first))
"""
WINNERS = """
def largest_drops(volumes, cells, n):
    options = dict(mode="drop", wrap_negative_indices=False)
    largest, k = jnp.zeros(n).at[cells].max(volumes, **options), jnp.arange(len(cells))
    places, dry = jnp.where(volumes == largest[cells], cells, n), jnp.full(n, -1)
    return {}
"""
SORTED = """
def largest_drops(volumes, cells, n):
    order = jnp.lexsort((-volumes, cells))
    cells = cells[order]
    first = (jnp.diff(cells, prepend=-1) != 0) & (cells >= 0) & (cells < n)
    return {}
"""

WRONG = {
    "swap_rows": [
        ("def swap_rows(m, i, j):\n    m = m.at[i].set(m[j])\n    return m.at[j].set(m[i])", "appears twice"),
        ("def swap_rows(m, i, j):\n    m.at[i].set(m[j]).at[j].set(m[i])\n    return m", "do you keep it?"),
        ("def swap_rows(m, i, j):\n    m[i], m[j] = m[j], m[i]\n    return m", "immutable"),
        ("def swap_rows(m, i, j): return m.at[[i, j]].set(m[[j, i]])", "write `[jnp.array([i, j])]`"),
    ],
    "haar_step": [
        ("def haar_step(s): return s.at[1::2].subtract(s[::2]).at[::2].add(s[1::2] / 2)", "the old `odd`"),
        ("def haar_step(s): return jnp.append((s[::2] + s[1::2]) / 2, s[1::2] - s[::2])", "means come first"),
        ("def haar_step(s): return (s[::2] + s[1::2]) / 2, s[1::2] - s[::2]", "Interleave"),
        (
            """
            def haar_step(signal):
                even, odd = signal[::2], signal[1::2]
                odd = odd.at[:].subtract(even)
                even = even.at[:].add(odd / 2)
                return signal
            """,
            "not views",
        ),
    ],
    "count_votes": [
        ("def count_votes(v, n): return jnp.zeros(n, int).at[v].set(1)", "got only one"),
        ("def count_votes(v, n): return jnp.bincount(v)", "got no votes"),
        ("def count_votes(v, n): return jnp.bincount(v, minlength=n)", "Under `jit`"),
        (
            """
            def count_votes(votes, n):
                counts = jnp.zeros(n, int)
                for vote in votes:
                    counts = counts.at[vote].add(1)
                return counts
            """,
            "grows with the number of votes",
        ),
    ],
    "lookup_or": [
        ("def lookup_or(t, i, d): return t[i]", "read the nearest entry"),
        ("def lookup_or(t, i, d): return t.at[i].get(mode='fill', fill_value=d)", "counted from the end"),
        ("def lookup_or(t, i, d): return jnp.where(i < len(t), t[i], d)", "every negative index"),
        ("def lookup_or(t, i, d): return jnp.where((i >= 0) & (i <= len(t)), t[i], d)", "`len(table) - 1`"),
        (
            "def lookup_or(t, i, d): return t.at[i].get(mode='fill', fill_value=d, wrap_negative_indices=False)",
            "Did you pass `default` as `fill_value=`",
        ),
        (
            "def lookup_or(t, i, d): return jnp.take(t, jnp.where(i < 0, len(t), i), fill_value=d)",
            "no value until the program runs",
        ),
        (
            """
            def lookup_or(table, indices, default):
                found = table.at[indices].get(mode="fill", wrap_negative_indices=False)
                return jnp.where(jnp.isnan(found), default, found)
            """,
            "An integer cannot be NaN",
        ),
    ],
    "shallowest_puddle": [
        ("def shallowest_puddle(w): return jnp.where(w > 0, w, 0).min()", "A dry cell won"),
        ("def shallowest_puddle(w): return jnp.where(w > 0, w, w.max()).min()", "This field is dry"),
        ("def shallowest_puddle(w): return jnp.where(w > 1e-6, w, jnp.inf).min()", "however small"),
        ("def shallowest_puddle(w): return w[w > 0].min(initial=jnp.inf)", "The length of `w[w > 0]`"),
    ],
    "largest_drops": [
        (LARGEST_DROPS.format(wrap=True, sign=1), "It should miss"),
        (LARGEST_DROPS.format(wrap=False, sign=-1), "you chose the last"),
        (WINNERS.format("largest"), "These are the largest volumes"),
        (WINNERS.format("jnp.where(largest > 0, largest, -1)"), "These are the largest volumes"),
        (WINNERS.format("dry.at[places].min(k, **options)"), "starts from −1"),
        (WINNERS.format("dry.at[places[::-1]].set(k[::-1], **options)"), "which write of a `.set` wins"),
        (
            WINNERS.format("jax.jit(lambda p: dry.at[p].set(k[::-1], **options))(places[::-1])"),
            "which write of a `.set` wins",
        ),
        (
            SORTED.format("jnp.full(n, -1).at[cells[::-1]].set(order[::-1], wrap_negative_indices=False)"),
            "which write of a `.set` wins",
        ),
        (
            """
            def largest_drops(volumes, cells, n):
                table = jnp.where(cells == jnp.arange(n)[:, None], volumes, 0)
                return jnp.where(table.any(axis=1), table.argmax(axis=1), -1)
            """,
            "(5000, 20000)",
        ),
        (
            """
            def largest_drops(volumes, cells, n):
                rows = [jnp.where(cells == cell, volumes, 0) for cell in range(n)]
                return jnp.array([jnp.where(row.any(), row.argmax(), -1) for row in rows])
            """,
            "grows with the number of cells",
        ),
    ],
    "minutes_elapsed": [
        ("def minutes_elapsed(t): return (t.astype(jnp.float32) - t[0]) / 60", "128 apart"),
        ("def minutes_elapsed(t): return t / 60 - t[0] / 60", "128 apart"),
        ("def minutes_elapsed(t): return jnp.diff(t, prepend=t[0]) / 60", "each timestamp to the next"),
        ("def minutes_elapsed(t): return (t - t[0]) / 3600", "divided by 60"),
        ("def minutes_elapsed(t): return (t - t[0]) // 60", "whole minutes"),
    ],
    "brighten": [
        ("def brighten(image, amount): return jnp.clip(image + amount, 0, 255)", "wrapped round"),
        ("def brighten(i, a): return (i.astype(int) + a).astype('uint8')", "clip at both ends"),
        (
            "def brighten(image, amount): return jnp.clip(image.astype(int) + amount, 0, 255)",
            "came back as int",
        ),
        ("def brighten(i, a): return jnp.minimum(i.astype(int) + a, 255).astype('uint8')", "wrapped round"),
    ],
}

RIGHT = {
    "swap_rows": [
        "def swap_rows(m, i, j): return m.at[jnp.array([i, j])].set(m[jnp.array([j, i])])",
        "def swap_rows(m, i, j): return m.at[i].add(m[j] - m[i]).at[j].add(m[i] - m[j])",
    ],
    "haar_step": ["def haar_step(s): return (s.reshape(-1, 2) @ jnp.array([[0.5, -1], [0.5, 1]])).ravel()"],
    "count_votes": [
        "def count_votes(v, n): return jnp.bincount(v, length=n)",
        "def count_votes(v, n): return jax.nn.one_hot(v, n).sum(axis=0)",
        "def count_votes(v, n): return jax.ops.segment_sum(jnp.ones_like(v), v, n)",
        "def count_votes(v, n): return jnp.stack([jnp.sum(v == c) for c in range(n)])",
        "def count_votes(v, n): return jnp.histogram(v, jnp.arange(n + 1))[0]",
        "def count_votes(v, n): return jnp.diff(jnp.searchsorted(jnp.sort(v), jnp.arange(n + 1)))",
        "def count_votes(v, n): return jax.lax.scan(lambda c, k: (c.at[k].add(1), None), jnp.zeros(n), v)[0]",
        """
        def count_votes(votes, n):
            return jax.lax.fori_loop(0, len(votes), lambda k, c: c.at[votes[k]].add(1), jnp.zeros(n, int))
        """,
    ],
    "lookup_or": [
        "def lookup_or(t, i, d): return jax.vmap(lambda k: jax.lax.cond((k >= 0) & (k < len(t)), lambda: t[k], lambda: d))(i)",
        "def lookup_or(t, i, d): return jnp.where(i == jnp.clip(i, 0, len(t) - 1), jnp.take(t, i), d)",
        "def lookup_or(t, i, d): return jnp.pad(t, 1, constant_values=d)[jnp.clip(i + 1, 0, len(t) + 1)]",
    ],
    "shallowest_puddle": ["def shallowest_puddle(w): return 1 / jnp.where(w > 0, 1 / w, 0).max()"],
    "largest_drops": [
        LARGEST_DROPS.format(wrap=False, sign=1),
        # These use `.set`, but its writes miss, collide only in a spare place, or all carry one value.
        SORTED.format("jnp.full(n, -1).at[jnp.where(first, cells, n)].set(order, mode='drop')"),
        SORTED.format("jnp.full(n + 1, -1).at[jnp.where(first, cells, n)].set(order)[:n]"),
        WINNERS.format("dry.at[cells].set(jax.ops.segment_min(k, places, n)[cells], **options)"),
        """
        def largest_drops(volumes, cells, n):
            order = jnp.argsort(-volumes, stable=True)
            hit, first = jnp.unique(cells[order], return_index=True, size=len(cells), fill_value=n)
            return jnp.full(n, -1).at[hit].set(order[first], mode="drop", wrap_negative_indices=False)
        """,
        """
        def largest_drops(volumes, cells, n):
            order = jnp.argsort(-volumes, stable=True)
            rank = jax.ops.segment_min(jnp.arange(len(cells)), cells[order], n)
            return order.at[rank].get(mode="fill", fill_value=-1)
        """,
    ],
    "minutes_elapsed": ["def minutes_elapsed(t): return jnp.cumsum(jnp.diff(t, prepend=t[0]) / 60)"],
    "brighten": ["def brighten(i, a): return jnp.clip(1.0 * i + a, 0, 255).astype(i.dtype)"],
}
