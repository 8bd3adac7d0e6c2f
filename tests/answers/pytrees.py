IS_NONE = "is_leaf=lambda n: n is None"
FLOATS = "def floats(t): return [jnp.asarray(x) for x in jax.tree.leaves(t) if jnp.issubdtype(jnp.result_type(x), jnp.floating)]\n"
VELOCITY = "def faster(v, g): return jax.tree.map(lambda v, g: 0.9 * v + g, v, g)\n"
NX = "from jaxbook.chapters.pytrees import is_container, reduce, traverse\n"
BOOK = "class Logbook(dict):\n    def latest(self): return list(self.values())[-1]\n"


def norm_where(test):
    return f"def global_norm(t): return jnp.sqrt(sum(jnp.sum(jnp.square(x)) for x in jax.tree.leaves(t) if {test}))"


def penalty_where(test):
    return (
        f"def weight_penalty(t): return sum(jnp.sum(x**2) for p, x in jax.tree.leaves_with_path(t) if {test})"
    )


def registered(flatten, unflatten="lambda k, v: Logbook(zip(k, v))"):
    return f"{BOOK}jax.tree_util.register_pytree_node(Logbook, lambda b: {flatten}, {unflatten})"


def member(leaf):
    return f"def take_member(b, axes, i): return jax.tree.map(lambda a, part: jax.tree.map(lambda x: {leaf}, part), axes, b, {IS_NONE})"


WRONG = {
    "zeros_from_shapes": [
        ("def zeros_from_shapes(s): return {k: jnp.zeros(v) for k, v in s.items()}", "raised TypeError"),
        (
            "def zeros_from_shapes(s): return jax.tree.map(jnp.zeros, s, is_leaf=lambda n: isinstance(n, tuple) and len(n) > 0)",
            "'scale': ()",
        ),
        (
            "def zeros_from_shapes(s): return jax.tree.map(jnp.zeros_like, s, is_leaf=lambda n: isinstance(n, int))",
            "wrong structure",
        ),
        (
            "def zeros_from_shapes(s): return jax.tree.map(jnp.ones, s, is_leaf=lambda n: isinstance(n, tuple))",
            "it returned 1, expected 0",
        ),
    ],
    "momentum_step": [
        (
            VELOCITY
            + "def momentum_step(p, v, g, r): return jax.tree.map(lambda p, v: p - r * v, p, v), faster(v, g)",
            "old velocity",
        ),
        (
            VELOCITY
            + "def momentum_step(p, v, g, r): return faster(v, g), jax.tree.map(lambda p, v: p - r * v, p, faster(v, g))",
            "swapped",
        ),
        (
            """
            def momentum_step(p, v, g, r):
                pairs = jax.tree.map(lambda p, v, g: (p - r * (0.9 * v + g), 0.9 * v + g), p, v, g)
                return tuple(jax.tree.map(lambda x: x[i], pairs, is_leaf=lambda n: isinstance(n, tuple)) for i in (0, 1))
            """,
            "split the pairs with `is_leaf`",
        ),
        ("def momentum_step(p, v, g, r): return [p, v]", "a list is not a tuple"),
        ("def momentum_step(p, v, g, r): return p", "tuples and all"),
    ],
    "global_norm": [
        (norm_where("True"), "counted every leaf"),
        (norm_where("not jnp.issubdtype(jnp.result_type(x), jnp.integer)"), "counted the booleans"),
        (norm_where("jnp.result_type(x) not in (jnp.int32, jnp.bool_)"), "unsigned integers"),
        (norm_where("np.issubdtype(jnp.result_type(x), np.floating)"), "left out the bfloat16"),
        (norm_where("jnp.result_type(x) == jnp.result_type(float)"), "half-precision"),
        (norm_where("jnp.issubdtype(x.dtype, jnp.floating)"), "can be a Python number"),
        (
            norm_where("hasattr(x, 'dtype') and jnp.issubdtype(x.dtype, jnp.floating)"),
            "left out the Python float",
        ),
        (
            FLOATS + "def global_norm(t): return sum(jnp.linalg.norm(x) for x in floats(t))",
            "added the leaves' norms",
        ),
        (
            FLOATS
            + "def global_norm(t): return jnp.linalg.norm(jnp.concatenate([x.ravel() for x in floats(t)]))",
            "no float leaf",
        ),
        (
            FLOATS + "def global_norm(t): return float(sum(jnp.sum(x**2) for x in floats(t))) ** 0.5",
            "Under `jit`",
        ),
    ],
    "fill_missing": [
        (
            "def fill_missing(s, d): return jax.tree.map(lambda s, d: d if s is None else s, s, d)",
            "is a leaf?",
        ),
        (
            "def fill_missing(s, d): return jax.tree.map(lambda d, s: d if s is None else s, d, s)",
            "stop early",
        ),
        (
            f"def fill_missing(s, d): return jax.tree.map(lambda s, d: s or d, s, d, {IS_NONE})",
            "Ask `is None`",
        ),
        (f"def fill_missing(s, d): return jax.tree.map(lambda s, d: d, s, d, {IS_NONE})", "all the defaults"),
        ("def fill_missing(s, d): return s", "wrong structure"),
    ],
    "weight_penalty": [
        (penalty_where("True"), "counted every leaf"),
        (penalty_where("'w' in jax.tree_util.keystr(p)"), "only contain a w"),
        (penalty_where("p and p[-1] != jax.tree_util.DictKey('b')"), "left out only the biases"),
        (penalty_where("jax.tree_util.keystr(p[-1:], simple=True) == 'w'"), "named tuple's field"),
        (penalty_where("jax.tree_util.DictKey('w') in p"), "anywhere in their path"),
        (penalty_where("p[0].key == 'w'"), "at the top"),
        (penalty_where("p[-1].key == 'w'"), "Only a `DictKey`"),
        (penalty_where("p[-1] == jax.tree_util.DictKey('w')"), "path is empty"),
        (penalty_where("p[-1] == 'w'"), "never equal to a string"),
    ],
    "Logbook": [
        (registered("(tuple(b), list(b.values()))"), "wrong leaves"),
        (registered("([b[k] for k in sorted(b)], tuple(sorted(b)))"), "order that they were added"),
        (registered("(list(b.values()), tuple(b))", "lambda k, v: dict(zip(k, v))"), "returned = dict("),
        (
            registered("(list(b.values()), tuple(b))", "lambda v, k: Logbook(zip(k, v))"),
            "takes `(static, children)`",
        ),
        (registered("(list(b.values()), b.keys())"), "'noon' before 'dawn'"),
        (
            registered("(list(b.values()), tuple(b.items()))", "lambda s, v: Logbook(zip(dict(s), v))"),
            "and no values",
        ),
        (registered("list(b.values())"), "Flattening raised"),
        (registered("(jax.tree.leaves(list(b.values())), tuple(b))"), "one level only"),
    ],
    "nesting_depth": [
        (
            "def nesting_depth(t): return max((len(p) for p, _ in jax.tree.leaves_with_path(t)), default=0)",
            "deepest leaf",
        ),
        (
            NX
            + "def nesting_depth(t): return reduce(t, 1, lambda c, n: n + nesting_depth(c)) if is_container(t) else 0",
            "added the children's",
        ),
        (
            NX
            + "def nesting_depth(t): return 1 + reduce(t, 0, lambda c, n: nesting_depth(c)) if is_container(t) else 0",
            "returned 2, expected 3",
        ),
        (
            """
            def nesting_depth(t):
                if not isinstance(t, dict | list | tuple):
                    return 0
                return 1 + max(map(nesting_depth, t.values() if isinstance(t, dict) else t), default=0)
            """,
            "a registered class",
        ),
        (
            NX
            + "def nesting_depth(t): return 1 + max(map(nesting_depth, jax.tree_util.flatten_one_level(t)[0])) if is_container(t) else 0",
            "`default=`",
        ),
    ],
    "take_member": [
        ("def take_member(b, axes, i): return jax.tree.map(lambda x: x[i], b)", "indexed a shared leaf"),
        (member("x if a is None else x[i]"), "always indexed axis 0"),
        (member("jnp.take(x, i, a) if a else x"), "0 is false"),
        (member("x if a is None else jnp.swapaxes(x, a, 0)[i]"), "reorders the others"),
        (
            f"def take_member(b, axes, i): return jax.tree.map(lambda a, x: x if a is None else jnp.take(x, i, a), axes, b, {IS_NONE})",
            "arrives unopened",
        ),
        (
            "def take_member(b, axes, i): return jax.tree.map(lambda x, a: x if a is None else jnp.take(x, i, a), b, axes)",
            "must be a prefix",
        ),
    ],
}

RIGHT = {
    "zeros_from_shapes": [
        "def zeros_from_shapes(s): return jax.tree.map(np.zeros, s, is_leaf=lambda n: not isinstance(n, dict | list))"
    ],
    "momentum_step": [
        """
        from jax.flatten_util import ravel_pytree

        def momentum_step(p, v, g, r):
            (p, unravel), (v, _), (g, _) = map(ravel_pytree, (p, v, g))
            return unravel(p - r * (0.9 * v + g)), unravel(0.9 * v + g)
        """,
        """
        @jax.jit
        def momentum_step(p, v, g, r):
            pairs = jax.tree.map(lambda p, v, g: (p - r * (0.9 * v + g), 0.9 * v + g), p, v, g)
            return tuple(jax.tree.map(lambda _, pair: pair[i], p, pairs) for i in (0, 1))
        """,
    ],
    "global_norm": [
        norm_where("jnp.issubdtype(jnp.result_type(x), jnp.inexact)"),
        "from jax.flatten_util import ravel_pytree\n"
        + FLOATS
        + "def global_norm(t): return jnp.linalg.norm(ravel_pytree(floats(t))[0])",
        FLOATS
        + "def global_norm(t): return jnp.linalg.norm(jnp.array([jnp.linalg.norm(x.ravel()) for x in floats(t)]))",
        FLOATS
        + "def global_norm(t): return sum(jnp.vdot(x, x) for x in floats(t)) ** 0.5 if floats(t) else 0",
    ],
    "fill_missing": [
        NX
        + """
def fill_missing(s, d):
    if s is None or not is_container(s):
        return d if s is None else s
    theirs = reduce(d, [], lambda child, found: [*found, child])
    return traverse(s, 0, lambda child, i: (fill_missing(child, theirs[i]), i + 1))[0]
"""
    ],
    "weight_penalty": [penalty_where("p and getattr(p[-1], 'key', None) == 'w'")],
    "Logbook": [
        registered("(b.values(), tuple(b.keys()))"),
        registered("(list(b.values()), list(b))"),
        """
        @jax.tree_util.register_pytree_node_class
        class Logbook(dict):
            def latest(self):
                return list(self.values())[-1]

            def tree_flatten(self):
                return tuple(self.values()), tuple(self)

            @classmethod
            def tree_unflatten(cls, keys, values):
                return cls(zip(keys, values))
        """,
    ],
    "nesting_depth": [
        """
        def nesting_depth(tree):
            def depth(structure):
                return 0 if structure.node_data() is None else 1 + max(map(depth, structure.children()), default=0)

            return depth(jax.tree.structure(tree))
        """
    ],
    "take_member": [
        member("x if a is None else jnp.moveaxis(x, a, 0)[i]"),
        member("x if a is None else jax.lax.dynamic_index_in_dim(x, i, a % x.ndim, keepdims=False)"),
        f"""
        def take_member(b, axes, i):
            full = jax.tree.broadcast(axes, b, {IS_NONE})
            return jax.tree.map(lambda x, a: x if a is None else jnp.take(x, i, a), b, full)
        """,
    ],
}
