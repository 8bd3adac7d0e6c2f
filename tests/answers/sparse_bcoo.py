SPARSE = "from jax.experimental import sparse\nfrom jax.experimental.sparse import BCOO, BCSR\n"
SHIFT = "(a.indices + jnp.arange(len(a.data))[:, None, None] * jnp.array(a.shape[1:])).reshape(-1, 2)"
BLOCKS = "shape=(a.shape[0] * a.shape[1], a.shape[0] * a.shape[2])"


def sirt(weights, update="c * (a.T @ (r * (y - a @ x)))", before="pass"):
    return f"""
        def sirt(a, y, steps):
            {before}
            r, c = ({weights} for s in (a @ jnp.ones(a.shape[1]), jnp.ones(a.shape[0]) @ a))
            x = jnp.zeros(a.shape[1])
            for _ in range(steps):
                x += {update}
            return x
    """


def sirt_with_sums(rows, columns):
    return f"""
        def sirt(a, y, steps):
            by_index = lambda m: jax.ops.segment_sum(m.data, m.indices[:, 0], m.shape[0])
            by_product = lambda m: m @ jnp.ones(m.shape[1])
            r, c = (jnp.where(s > 0, 1 / s, 0) for s in ({rows}, {columns}))
            x = jnp.zeros(a.shape[1])
            for _ in range(steps):
                x += c * (a.T @ (r * (y - a @ x)))
            return x
    """


DROP_IN_PLACE = """
def drop_small(matrix, threshold):
    matrix.data = matrix.data * (abs(matrix.data) >= threshold)
    return matrix
"""

WRONG = {
    "difference_matrix": [
        (
            SPARSE + "def difference_matrix(n): return sparse.eye(n - 1, n) - sparse.eye(n - 1, n, k=1)",
            "signs are swapped",
        ),
        ("def difference_matrix(n): return jnp.diff(jnp.eye(n), axis=0)", "expected a BCOO"),
        (
            SPARSE
            + "def difference_matrix(n): return BCOO.fromdense(jnp.diff(jnp.eye(n), axis=0), nse=2 * n)",
            "`fromdense` needs the dense matrix",
        ),
    ],
    "brightest_on_ray": [
        ("def brightest_on_ray(a, p): return (a.todense() * p).max(1)", "multiplied by the stored values"),
        (
            "def brightest_on_ray(a, p): return jnp.zeros(a.shape[0]).at[a.indices[:, 0]].add(p[a.indices[:, 1]])",
            "added up the pixels",
        ),
        (
            "def brightest_on_ray(a, p): return jax.ops.segment_max(p[a.indices[:, 1]], a.indices[:, 0], a.shape[0])",
            "crosses no pixel",
        ),
        ("def brightest_on_ray(a, p): return jnp.where(a.todense() > 0, p, 0).max(1)", "(3000, 2000)"),
    ],
    "drop_small": [
        (
            SPARSE + "def drop_small(a, t): return BCOO((a.data * (a.data >= t), a.indices), shape=a.shape)",
            "large negative entry",
        ),
        (
            SPARSE
            + "def drop_small(a, t): return BCOO((a.data * (abs(a.data) > t), a.indices), shape=a.shape)",
            "equals the threshold",
        ),
        (
            SPARSE
            + "def drop_small(a, t): return BCOO((a.data * (abs(a.data) >= t), a.indices), shape=a.shape).sum_duplicates()",
            "Under `jit`",
        ),
        ("def drop_small(a, t): return a * (abs(a.todense()) >= t)", "dense size"),
        (DROP_IN_PLACE, "changed the `data` of the BCOO that it was given"),
    ],
    "frobenius_norm": [
        ("def frobenius_norm(a): return jnp.linalg.norm(a.data)", "Duplicates must be added first"),
        (
            "def frobenius_norm(a): return jnp.linalg.norm(a.sum_duplicates(nse=a.nse).data)",
            "old padding keeps its value",
        ),
        ("def frobenius_norm(a): return jnp.sqrt((a.sum_duplicates() ** 2).sum())", "nse must be specified"),
        ("def frobenius_norm(a): return jnp.sqrt((a * a).sum())", "every entry with every other"),
        ("def frobenius_norm(a): return jnp.linalg.norm(a.todense())", "(3000, 2000)"),
    ],
    "block_diagonal": [
        (
            SPARSE + f"def block_diagonal(a): return BCOO((a.data.ravel(), {SHIFT}), {BLOCKS})",
            "The 9 is padding",
        ),
        (
            SPARSE
            + f"def block_diagonal(a): return BCOO((a.data.ravel(), a.indices.reshape(-1, 2)), {BLOCKS})",
            "belongs at",
        ),
        (
            SPARSE
            + f"def block_diagonal(a): return BCOO(((a.data * (a.indices[..., 0] < a.shape[1])).ravel(), {SHIFT}), {BLOCKS})",
            "enough for one index",
        ),
        (
            SPARSE
            + "def block_diagonal(a): return BCOO.fromdense(jax.scipy.linalg.block_diag(*a.todense()), nse=a.data.size)",
            "grows with the number of matrices",
        ),
        (
            SPARSE
            + f"def block_diagonal(a):\n    a.indices = {SHIFT}\n    return BCOO((a.data.ravel(), a.indices), shape=(4, 6))",
            "changed the `indices`",
        ),
    ],
    "row_normalise": [
        ("def row_normalise(a): return a / (jnp.ones(a.shape[0]) @ a)[None, :]", "columns sum to 1"),
        ("def row_normalise(a): return a / a.sum()", "sum of the whole matrix"),
        ("def row_normalise(a): return a / (a @ jnp.ones(a.shape[1]) + 1e-8)[:, None]", "however small"),
        ("def row_normalise(a): return a.todense() / a.todense().sum(1, keepdims=True)", "expected a BCOO"),
        ("def row_normalise(a): return a / a.todense().sum(1, keepdims=True)", "(3000, 2000)"),
        (
            SPARSE
            + "def row_normalise(a): return BCOO.fromdense(a.todense() / a.todense().sum(1, keepdims=True), nse=6)",
            "not 0 / 0",
        ),
        (
            SPARSE
            + "def row_normalise(a):\n    rows = a.indices[:, 0]\n    sums = jnp.zeros_like(a.data).at[rows].add(a.data)\n    return BCOO((a.data / sums[rows], a.indices), shape=a.shape)",
            "7 rows and only 5 stored entries",
        ),
        (
            "def row_normalise(a):\n    a.data = a.data / (a @ jnp.ones(a.shape[1]))[a.indices[:, 0]]\n    return a",
            "changed the `data` of the BCOO that it was given",
        ),
        ("def row_normalise(a): return a / a.sum(axis=1)[:, None]", "a *sparse* vector"),
        ("def row_normalise(a): return a / jnp.maximum(a.sum(axis=1), 1e-30)[:, None]", "a *sparse* vector"),
    ],
    "sirt": [
        (sirt("1 / s"), "What are their weights?"),
        (sirt("jnp.where(s > 0, 1 / s, 0)", "a.T @ (r * (y - a @ x))"), "left out `c`"),
        (sirt("jnp.where(s > 0, 1 / s, 0)", "c * (a.T @ (r * y))"), "Each step starts from the last"),
        (sirt("jnp.where(s > 0, 1 / s, 0)", before="a = a.todense()"), "dense size"),
        (sirt_with_sums("by_index(a)", "by_index(a.T)"), "Your sums count padding"),
        (sirt_with_sums("by_index(a)", "by_product(a.T)"), "Your sums count padding"),
        (sirt_with_sums("by_product(a)", "by_index(a.T)"), "Your sums count padding"),
        (sirt_with_sums("a.sum(axis=1)", "a.sum(axis=0)"), "a *sparse* vector"),
    ],
    "entry_rows": [
        (
            "def entry_rows(p, nse): return jnp.zeros(nse, int).at[p[1:]].set(1).cumsum()",
            "three pointers are equal",
        ),
        ("def entry_rows(p, nse): return jnp.zeros(nse, int).at[p].add(1).cumsum()", "one too high"),
        (
            "def entry_rows(p, nse): return jnp.repeat(jnp.arange(len(p) - 1), jnp.diff(p), total_repeat_length=nse)",
            "are padding",
        ),
        (
            "def entry_rows(p, nse): return (jnp.arange(nse)[:, None] >= p[1:]).sum(1)",
            "table of rows against entries",
        ),
        (
            "def entry_rows(p, nse): return sum(jnp.arange(nse) >= end for end in p[1:])",
            "grows with the number of rows",
        ),
    ],
}

RIGHT = {
    "difference_matrix": [
        SPARSE
        + "import scipy.sparse\ndef difference_matrix(n): return BCOO.from_scipy_sparse(scipy.sparse.diags_array([-1.0, 1.0], offsets=[0, 1], shape=(n - 1, n)))",
        SPARSE
        + "def difference_matrix(n): return BCOO((np.tile([-1, 1], n - 1), np.array([[i, i + k] for i in range(n - 1) for k in (0, 1)])), shape=(n - 1, n))",
        "from jaxbook.chapters.sparse_bcoo import from_triples\ndef difference_matrix(n): return from_triples([*range(n - 1)] * 2, [*range(n - 1), *range(1, n)], np.repeat([-1.0, 1.0], n - 1), (n - 1, n))",
    ],
    "drop_small": [
        "@jax.jit" + DROP_IN_PLACE,  # It changes only the copy that `jit` rebuilds.
        SPARSE
        + "def drop_small(a, t): return BCOO((a.data * (abs(a.data) >= t), a.indices), shape=a.shape).sum_duplicates(nse=a.nse)",
    ],
    "frobenius_norm": [
        SPARSE + "frobenius_norm = sparse.sparsify(lambda a: jnp.sqrt(jnp.sum(jnp.square(a))))",
        "from jaxbook.chapters.sparse_bcoo import padding_mask\ndef frobenius_norm(a):\n    a = a.sum_duplicates(nse=a.nse, remove_zeros=False)\n    return jnp.linalg.norm(a.data * ~padding_mask(a))",
    ],
    "block_diagonal": [
        SPARSE
        + f"from jaxbook.chapters.sparse_bcoo import padding_mask\ndef block_diagonal(a): return BCOO(((a.data * ~padding_mask(a)).ravel(), {SHIFT}), {BLOCKS})",
        SPARSE
        + f"def block_diagonal(a):\n    inside = (a.indices < np.array(a.shape[1:])).all(-1).reshape(-1, 1)\n    return BCOO((a.data.ravel(), jnp.where(inside, {SHIFT}, 2**30)), {BLOCKS})",
    ],
    "row_normalise": [
        "def row_normalise(a): return a / a.sum(1).todense()[:, None]",
        "def row_normalise(a): return (1 / (a @ jnp.ones((a.shape[1], 1)))) * a",
        "def row_normalise(a): return (a.T / (a @ jnp.ones(a.shape[1]))[None, :]).T",
        """
        from jax.experimental.sparse import BCOO


        @jax.jit
        def row_normalise(matrix):
            merged = matrix.sum_duplicates(nse=matrix.nse)
            rows = merged.indices[:, 0]
            sums = jax.ops.segment_sum(merged.data, rows, matrix.shape[0])
            return BCOO((merged.data / sums[rows], merged.indices), shape=matrix.shape)
        """,
    ],
    "sirt": [
        sirt("jnp.nan_to_num(1 / s, posinf=0)", "((y - a @ x) * r) @ a * c"),
        sirt_with_sums("a.sum(axis=1).todense()", "a.sum(axis=0).todense()"),
    ],
    "entry_rows": [
        "def entry_rows(p, nse): return jnp.repeat(jnp.arange(len(p)), jnp.diff(p, append=nse), total_repeat_length=nse)",
        "def entry_rows(p, nse): return jax.lax.fori_loop(1, len(p), lambda i, rows: rows + (jnp.arange(nse) >= p[i]), jnp.zeros(nse, int))",
        SPARSE
        + "def entry_rows(p, nse): return BCSR((jnp.ones(nse), jnp.zeros(nse, p.dtype), p), shape=(len(p) - 1, 1)).to_bcoo().indices[:, 0]",
    ],
}
