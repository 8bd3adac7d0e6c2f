from jaxbook import exercises

STARTERS = {exercise.name: exercise.starter for exercise in exercises("jit_static_classes")}
STATIC = ' = field(metadata={"static": True})'


def edit(name, *changes, then=""):
    """The starter with each (old, new) replaced, and more code after it."""
    code = STARTERS[name]
    for old, new in changes:
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    return f"{code}\n{then}"


def numbers_by(key):
    return f"""
def program_numbers(calls):
    seen = {{}}
    keys = [{key} for static, tree in calls for leaves, structure in [jax.tree.flatten(tree)]]
    return [seen.setdefault(key, len(seen)) for key in keys]
"""


def track_comparing(key):
    methods = f"    def __hash__(self): return 0\n    def __eq__(a, b): return {key}"
    return edit("Track", ("@dataclass", "@dataclass(frozen=True, eq=False)"), then=methods)


PLAIN_SCALER = """
class Scaler:
    def __init__(self, factor, mode="mul"):
        self._k, self._how = factor, mode

    def apply(self, x):
        return x * self._k if self._how == "mul" else x / self._k
"""


def registered(flatten, unflatten, body=PLAIN_SCALER):
    return f"{body}\njax.tree_util.register_pytree_node(Scaler, lambda s: {flatten}, lambda aux, leaves: {unflatten})"


SCALER = registered("([s._k], s._how)", "Scaler(*leaves, aux)")
NODE_SCALER = f"""@jax.tree_util.register_pytree_node_class{PLAIN_SCALER}
    def tree_flatten(self):
        return (self._k,), self._how

    @classmethod
    def tree_unflatten(cls, mode, leaves):
        return cls(*leaves, mode)
"""
DECORATORS = "from dataclasses import dataclass, field\n@jax.tree_util.register_dataclass\n@dataclass"
STATIC_APPLY = f"""
class Scaler:
    factor: float
    mode: str{STATIC}

    @jax.jit(static_argnums=0)
    def apply(self, x):
        return x * self.factor if self.mode == "mul" else x / self.factor
"""
MENDED_SENSOR = (STATIC, ""), ("stride: int", "stride: int" + STATIC)
BYPASS = (
    "return cls(*leaves)",
    "tyre = object.__new__(cls); tyre.metres = leaves[0]; return tyre",
)
SKIP_TRACERS = ("if diameter <= 0", "if not isinstance(diameter, jax.core.Tracer) and diameter <= 0")
FLEET = """
import itertools

def gradients(f, group):
    batch = jax.vmap(jax.grad(f))(jax.tree.map(lambda *leaves: jnp.stack(leaves), *group))
    return [jax.tree.map(lambda leaf: leaf[i], batch) for i in range(len(group))]

def fleet_gradients(f, springs):
    """


def fleet_grouped_by(key):
    return f"""{FLEET}keys = [{key} for s in springs]
    groups = {{key: iter(gradients(f, [s for s, k in zip(springs, keys) if k == key])) for key in set(keys)}}
    return [next(groups[key]) for key in keys]
"""


WRONG = {
    "program_numbers": [
        (numbers_by("(static, str(tree))"), "holds the arrays' values"),
        (numbers_by("(structure, *map(jax.typeof, leaves))"), "leaves out the static value"),
        (numbers_by("(static, structure, *map(jnp.shape, leaves))"), "for one dtype"),
        (numbers_by("(static, *map(jax.typeof, leaves))"), "containers and their keys"),
        (numbers_by("hash((static, str(structure), *map(jax.typeof, leaves)))"), "not its hash"),
        (numbers_by("(static, structure, frozenset(map(jax.typeof, leaves)))"), "which leaf has which shape"),
        (numbers_by("(static, structure, *sorted(str(jax.typeof(x)) for x in leaves))"), "in their order"),
    ],
    "Track": [
        (edit("Track", ("@dataclass", "@dataclass(unsafe_hash=True)")), "raised no error"),
        (edit("Track", ("@dataclass", "@dataclass(frozen=True, eq=False)")), "caused 2 traces"),
        (track_comparing("a.spacing == b.spacing"), "every field"),
        (track_comparing("hash((a.height, a.spacing)) == hash((b.height, b.spacing))"), "equal hashes"),
    ],
    "coast": [
        (edit("coast", ("@partial(jax.jit, static_argnums=0)\n", "")), "Nothing changed between the calls"),
        (
            edit("coast", ("def coast", "@partial(jax.jit, static_argnums=1)\ndef coast")),
            "Only `drag` changed",
        ),
        (
            edit(
                "coast",
                ("def coast", "steps = {}\ndef coast"),
                ("lambda v: v - 0.01 * drag * v**2", "steps.setdefault(0, lambda v: v - 0.01 * drag * v**2)"),
            ),
            "earlier `drag` baked",
        ),
    ],
    "Scaler": [
        (PLAIN_SCALER, "registered as a pytree"),
        (registered("([s._k, s._how], None)", "Scaler(*leaves)"), "is a leaf of type str"),
        (registered("([], (s._k, s._how))", "Scaler(*aux)"), "caused 2 traces"),
        (PLAIN_SCALER + "jax.tree_util.register_static(Scaler)", "caused 2 traces"),
        (registered("([s._k], None)", "Scaler(*leaves)"), "Do both fields make that trip"),
        (SCALER.replace("x / self._k", "self._k / x"), "divided the factor by x"),
        (SCALER.replace("= factor, mode", "= float(factor), mode"), "Leaves arrive as tracers"),
        (DECORATORS + PLAIN_SCALER, "leaves out `factor` and `mode`"),
        (
            DECORATORS
            + PLAIN_SCALER.replace("Scaler:", "Scaler:\n    factor: float")
            .replace("_k", "factor")
            .replace('="mul"', ""),
            "leaves out `mode`.",
        ),
        (DECORATORS + "(frozen=True)" + PLAIN_SCALER, "writes its own `__init__`"),
        (DECORATORS + "\nclass Scaler:\n    def apply(self, x): return x", "writes its own `__init__`"),
        (NODE_SCALER.replace("cls, mode, leaves", "cls, leaves, mode"), "are swapped"),
        (NODE_SCALER.replace("    @classmethod\n", ""), "Put `@classmethod` above it"),
        (NODE_SCALER.replace("*leaves", "leaves"), "Unpack it"),
        (registered("([s._k], s._how)", "Scaler(leaves, aux)"), "Unpack it"),
        (NODE_SCALER.replace("*leaves, mode", "mode, *leaves"), "the field that it came from"),
        (NODE_SCALER.replace("(self._k,)", "(self._k)"), "needs its comma"),
        (DECORATORS + STATIC_APPLY, "Is `static_argnums=0` still on the method"),
        (DECORATORS + "(frozen=True)" + STATIC_APPLY, "Is `static_argnums=0` still on the method"),
        (
            SCALER.replace(
                "x * self._k if",
                "jax.pure_callback(np.multiply, jax.eval_shape(jnp.multiply, x, self._k), x, self._k) if",
            ),
            "calls back to Python",
        ),
    ],
    "Sensor": [
        (edit("Sensor", (STATIC, "")), "`stride` decides the length"),
        (edit("Sensor", ("stride: int", "stride: int" + STATIC)), "array in a static field"),
        (
            edit("Sensor", ("frozen=True", "frozen=False"), then="    def __len__(self): return 1"),
            "Can it be a tracer?\n\nThere is also a second fault, which a later call would meet. `obj` has an array",
        ),
        (
            edit("Sensor", *MENDED_SENSOR, then="    def __post_init__(self): np.asarray(self.weights)"),
            "Leaves arrive as tracers",
        ),
        (edit("Sensor", *MENDED_SENSOR, ("self.weights)", "weights)")), "Is the name spelt right"),
        (
            edit(
                "Sensor",
                ("stride: int", "stride: int" + STATIC),
                ("self.weights)", "jnp.array(self.weights))"),
                then="    def __post_init__(self): object.__setattr__(self, 'weights', tuple(map(float, self.weights)))",
            ),
            "caused 2 traces",
        ),
    ],
    "Tyre": [
        (edit("Tyre", SKIP_TRACERS), "converted twice"),
        (edit("Tyre", ("cls(*leaves)", "cls(leaves[0] / 0.0254)")), "JAX passes tracers"),
        (edit("Tyre", BYPASS, ("diameter <= 0", "False")), "raised no ValueError"),
        (edit("Tyre", SKIP_TRACERS, ("cls(*leaves)", "cls(leaves[0] / 0.0254)")), "with placeholders"),
        (
            edit(
                "Tyre", ("[self.metres], None", "[], self.metres"), ("cls(*leaves)", "cls(static / 0.0254)")
            ),
            "caused 2 traces",
        ),
    ],
    "TripMeter": [
        (edit("TripMeter", then="        return self"), "changed `TripMeter(5.0, 1.0)` itself"),
        (edit("TripMeter", then="        return self.distance, self.top_speed"), "expected a TripMeter"),
        (edit("TripMeter", ("+=", "="), then="        return self"), "the distance so far"),
        (
            edit("TripMeter", ("@dataclass\n", "@dataclass(frozen=True)\n")),
            "A frozen `self` cannot be assigned to",
        ),
        (edit("TripMeter", ("jnp.maximum", "max"), then="        return self"), "Python's `max`"),
    ],
    "fleet_gradients": [
        ("def fleet_gradients(f, springs): return [jax.grad(f)(s) for s in springs]", "and 12 for 12"),
        (FLEET + "return gradients(f, springs)", "raised ValueError"),
        (
            FLEET
            + "return [g for _, run in itertools.groupby(springs, jax.tree.structure) for g in gradients(f, list(run))]",
            "not neighbours",
        ),
        (
            FLEET
            + "return [g for n in (1, 2, 3) if (group := [s for s in springs if s.steps == n]) for g in gradients(f, group)]",
            "order of the groups",
        ),
        (
            FLEET
            + "return gradients(f, [jax.tree.structure(springs[0]).unflatten(jax.tree.leaves(s)) for s in springs])",
            "static fields of the first",
        ),
        (fleet_grouped_by("s.steps"), "This class has other names"),
        (fleet_grouped_by("jax.tree.structure(s).node_data()[1][0]"), "two static fields"),
    ],
}

RIGHT = {
    "program_numbers": [
        """
        from jaxbook.chapters.jit_static_classes import cache_key

        def program_numbers(calls):
            keys = [cache_key(print, *call, static_argnums=0) for call in calls]
            return jnp.array([list(dict.fromkeys(keys)).index(key) for key in keys])
        """
    ],
    "Track": [track_comparing("(a.height, a.spacing) == (b.height, b.spacing)")],
    "coast": [
        edit("coast", ("def coast", "@jax.jit\ndef coast")),
        """
        def slow_down(_, state):
            v, drag = state
            return v - 0.01 * drag * v**2, drag

        def coast(speeds, drag):
            return jax.lax.fori_loop(0, 100, slow_down, (speeds, drag))[0]
        """,
        """
        def coast(speeds, drag):
            for _ in range(100):
                speeds -= 0.01 * drag * speeds**2
            return speeds
        """,
    ],
    "Scaler": [
        SCALER,
        NODE_SCALER,
        SCALER.replace("= factor, mode", "= jnp.asarray(factor), mode").replace(
            "    def apply", "    @jax.jit\n    def apply"
        ),
        # The mode as a leaf, so that one program serves both.
        """
        from collections import namedtuple

        class Scaler(namedtuple("Scaler", "k multiplies")):
            def __new__(cls, factor, mode):
                return super().__new__(cls, factor, mode == "mul" if isinstance(mode, str) else mode)

            def apply(self, x):
                return jnp.where(self.multiplies, x * self.k, x / self.k)
        """,
        """
        from dataclasses import dataclass

        @dataclass(slots=True)
        class Scaler:
            by: float
            op: str

            def apply(self, x):
                return {"mul": jnp.multiply, "div": jnp.divide}[self.op](x, self.by)

        jax.tree_util.register_dataclass(Scaler, ["by"], ["op"])
        """,
        # Nothing static, and a constructor that only people call.
        """
        @jax.tree_util.register_pytree_with_keys_class
        class Scaler:
            def __init__(self, factor, mode):
                self.gain = {"mul": float(factor), "div": 1 / float(factor)}[mode]

            def apply(self, x):
                return self.gain * x

            def tree_flatten_with_keys(self):
                return [(jax.tree_util.GetAttrKey("gain"), self.gain)], None

            @classmethod
            def tree_unflatten(cls, _, leaves):
                scaler = object.__new__(cls)
                (scaler.gain,) = leaves
                return scaler
        """,
        # A function that builds a pytree.
        """
        from typing import NamedTuple

        class Times(NamedTuple):
            gain: float

            def apply(self, x):
                return self.gain * x

        def Scaler(factor, mode):
            return Times(factor if mode == "mul" else 1 / factor)
        """,
    ],
    "Sensor": [edit("Sensor", (STATIC, ""), ("stride: int", "stride: int = jax.tree.static()"))],
    "Tyre": [edit("Tyre", ("return cls(*leaves)", "tyre = cls(1); tyre.metres = leaves[0]; return tyre"))],
    "TripMeter": [
        edit(
            "TripMeter",
            ("import dataclass", "import dataclass, replace"),
            ("self.distance +=", "self = replace(self)\n        self.distance +="),
            then="        return self",
        )
    ],
    "fleet_gradients": [
        fleet_grouped_by("str(jax.tree.structure(s))"),
        """
        def fleet_gradients(f, springs):
            results = {}
            for kind in {jax.tree.structure(s) for s in springs}:
                group = {i: s for i, s in enumerate(springs) if jax.tree.structure(s) == kind}
                batch = jax.lax.map(jax.jacfwd(f), jax.tree.map(lambda *xs: jnp.array(xs), *group.values()))
                results |= {i: jax.tree.map(lambda x: x[row], batch) for row, i in enumerate(group)}
            return tuple(results[i] for i in range(len(springs)))
        """,
    ],
}
