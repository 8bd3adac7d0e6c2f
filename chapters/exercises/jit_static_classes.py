"""Exercises for the chapter on classes and the jit cache."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Solution, Technique, Values, floats, require
from jaxbook.checking.techniques import require_no_callback
from jaxbook.errors import summarise_error
from jaxbook.programs import measure_jaxpr, record_compilations

from ._methods import STATIC_SELF, Method, Settings, show_call

Rng = np.random.Generator

_ORDINARY = "An instance is an ordinary `jit` argument, and its method does not call back to Python."


def _layout(tree: Any, leaf: Callable[[Any], Any] = lambda x: (x.shape, x.dtype)) -> Any:
    if isinstance(tree, dict):
        return "dict", [(key, _layout(tree[key], leaf)) for key in sorted(tree)]
    if isinstance(tree, list | tuple):
        return type(tree).__name__, [_layout(child, leaf) for child in tree]
    return leaf(tree)


def _number_by(key: Callable[[Any, Any], Any]) -> Callable[[Any], np.ndarray]:
    def number(calls: Any) -> np.ndarray:
        keys = [key(static, tree) for static, tree in calls]
        distinct = [each for i, each in enumerate(keys) if each not in keys[:i]]
        return np.array([distinct.index(each) for each in keys])

    return number


def _calls_case(*calls: tuple[Any, Any], think: str = "") -> Case:
    shown = [(static, jax.tree.map(lambda x: f"<{x.dtype} {x.tolist()}>", tree)) for static, tree in calls]
    lines = ",\n ".join(map(str, shown)).replace("'<", "<").replace(">'", ">")
    given = [(static, jax.tree.map(jnp.array, tree)) for static, tree in calls]
    return Case(calls=Arg(given, list(calls), f"[{lines}]"), think=think)


def _number_cases(rng: Rng) -> Iterator[Case]:
    a, b, long = np.array([1, 2], np.float32), np.array([5, 6], np.float32), np.zeros(3, np.float32)
    yield _calls_case(("mul", a), ("mul", b), ("div", a), ("mul", long), ("div", b))
    yield _calls_case((7, a), (7, a.astype(np.int32)), (7, b), think="A program is compiled for one dtype.")
    yield _calls_case(
        *[(0, tree) for tree in [(a, b), [a, b], {"x": a, "y": b}, {"x": a, "z": b}, (b, a), (a, long)]],
        think="The containers and their keys are part of the key too. `jax.tree.flatten` returns them.",
    )
    yield _calls_case(
        *[(0, tree) for tree in [(a, long), (long, a), (b, long)]],
        think="It matters which leaf has which shape. Keep the leaves' types in their order, in a tuple.",
    )
    yield _calls_case(
        (-1, a), (-2, a), (3, a), think="`hash(-1) == hash(-2)`. Keep the key itself, and not its hash."
    )
    trees = [a, b, long, a.astype(np.int32), (a, long)]
    yield _calls_case(
        *[(("mul", "div")[i], trees[j]) for i, j in rng.integers((2, len(trees)), size=(10, 2))]
    )


def _numbers_as_array(answer: Any, calls: Any) -> Any:
    numbers = answer(calls)
    return np.array(numbers) if isinstance(numbers, list | tuple) else numbers


program_numbers = Exercise(
    "program_numbers",
    level=1,
    task="""
        Be the cache. `calls` is a list of pairs `(static, tree)`, the arguments of successive calls of
        one jitted function. `static` is a string or an integer, and `tree` is a pytree of JAX arrays,
        none of them weakly typed. Number the programs 0, 1, 2… as they are compiled, and return a list
        that says which one each call runs. These calls give `[0, 0, 1, 2, 1]`:

        ```python
        a, b = jnp.array([1.0, 2.0]), jnp.array([5.0, 6.0])
        calls = [("mul", a), ("mul", b), ("div", a), ("mul", jnp.zeros(3)), ("div", b)]
        ```
    """,
    starter="""
        def program_numbers(calls):
            ...
    """,
    hints=[
        "The function never changes. Which three things can make one call's key differ from another's?",
        "Build a tuple of the static value, the structure from `jax.tree.flatten`, and a tuple of each "
        "leaf's shape and dtype.",
        "Keep a dict from key to number. A key that is not yet in it gets the number `len(numbers)`.",
    ],
    values=[
        Values(
            _number_cases,
            _number_by(lambda static, tree: (static, _layout(tree))),
            call=_numbers_as_array,
            jit=False,
            rtol=0,
            atol=0,
            think="A call that matches an earlier one gets that one's number, however long ago it was.",
            mistakes=[
                Mistake(
                    _number_by(lambda static, tree: (static, _layout(tree, np.ndarray.tolist))),
                    "Your key holds the arrays' values, or their identities. `jit` looks at neither.",
                ),
                Mistake(
                    _number_by(lambda static, tree: _layout(tree)),
                    "Your key leaves out the static value, which is baked into the program.",
                ),
            ],
        )
    ],
    solution=Solution(
        code="""
            def program_numbers(calls):
                numbers, used = {}, []
                for static, tree in calls:
                    leaves, structure = jax.tree.flatten(tree)
                    key = static, structure, tuple((leaf.shape, leaf.dtype) for leaf in leaves)
                    used.append(numbers.setdefault(key, len(numbers)))
                return used
        """,
        why="The dict does the hashing and the comparing. `setdefault` stores a new number only on a miss.",
        other_way="""
            import itertools


            def program_numbers(calls):
                counter = itertools.count()
                number = jax.jit(lambda static, tree: next(counter), static_argnums=0)
                return [int(number(static, tree)) for static, tree in calls]
        """,
        contrast="Ask the real cache. The counter moves only in a trace, so each program keeps its number.",
    ),
)


_HEIGHT_AT = Method("Track", "height_at", "Do `__hash__` and `__eq__` both work?", static_argnums=(0,))


def _track_cases(rng: Rng) -> Iterator[Case]:
    yield Case(settings=[(4.0, 2.0), (4.0, 4.0), (8.0, 4.0)], position=1.0)
    yield Case(
        settings=[(-1.0, 1.0), (-2.0, 1.0)],
        position=rng.uniform(0.2, 0.8, size=2),
        think="These two tracks have equal hashes. `__eq__` must compare the fields themselves.",
    )


def _equal_tracks_share(answer: Any, _: Rng) -> None:
    think = "The second is a new object. Does your class compare by identity, or by its fields?"
    _HEIGHT_AT.require_one_trace(answer, [(4.0, 2.0), (4.0, 2.0)], 1.0, think)


def _track_is_frozen(answer: Any, _: Rng) -> None:
    for name in ("height", "spacing"):
        track = answer(4.0, 2.0)
        try:
            setattr(track, name, 3.0)
        except Exception:
            continue
        require(
            False,
            f"`track.{name} = 3.0` raised no error.\n\nThe cache keeps the object itself as its key, so "
            "a change can leave a stale program behind. Forbid the change.",
        )


track = Exercise(
    "Track",
    level=1,
    task="""
        A test track has a bump of a given `height` every `spacing` metres. Its method is already right,
        but `jit` refuses a `Track` as a static argument. Repair the class, so that it is accepted and
        cannot give a stale answer.
    """,
    starter="""
        from dataclasses import dataclass


        @dataclass
        class Track:
            height: float
            spacing: float

            def height_at(self, position):
                return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2
    """,
    hints=[
        "Try `hash(Track(4.0, 2.0))`. Why might Python refuse to hash this object?",
        "A dataclass compares by its fields, but gives no hash for as long as they can change.",
        "Write `@dataclass(frozen=True)`.",
    ],
    values=[
        Values(
            _track_cases,
            lambda settings, position: [h * np.sin(np.pi * position / s) ** 2 for h, s in settings],
            call=_HEIGHT_AT.in_turn,
            shown="[jitted(Track(*s), position) for s in settings]",
            rule="As a static argument of one jitted function, each `Track` gives its own heights.",
            jit=False,
            think="Did this track get an earlier one's program? `__eq__` must look at every field.",
        )
    ],
    techniques=[
        Technique("Two tracks with equal fields share one trace.", _equal_tracks_share),
        Technique("Assigning to either field raises an error.", _track_is_frozen),
    ],
    solution=Solution(
        code="""
            from dataclasses import dataclass


            @dataclass(frozen=True)
            class Track:
                height: float
                spacing: float

                def height_at(self, position):
                    return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2
        """,
        why="""
            Freezing forbids assignment, and in return the dataclass writes a `__hash__` over the same
            fields as its `__eq__`. Two equal tracks are then one key, and a key never changes.
        """,
        other_way="""
            from typing import NamedTuple


            class Track(NamedTuple):
                height: float
                spacing: float

                def height_at(self, position):
                    return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2
        """,
        contrast="A `NamedTuple` is a tuple, so it is immutable, and hashes and compares by its contents.",
    ),
)


def _coast(speeds: np.ndarray, drag: float) -> np.ndarray:
    for _ in range(100):
        speeds = speeds - 0.01 * drag * speeds**2
    return speeds


def _coast_cases(rng: Rng) -> Iterator[Case]:
    yield Case(speeds=np.array([1.0, 2.0]), drag=1.0)
    yield Case(speeds=np.array([1.0, 2.0]), drag=0.25)
    yield Case(speeds=rng.uniform(0, 30, size=5), drag=0.125)


def _coast_compiles_once(answer: Any, _: Rng) -> None:
    speeds = jnp.array(np.array([1.0, 2.0]))
    answer(speeds, 0.3)
    for drag, think in [
        (0.3, "Nothing changed between the calls. Is a new function made in each, and used in a key?"),
        (0.4, "Only `drag` changed. Is it baked into the program? Let it be traced."),
    ]:
        with record_compilations() as compiled:
            answer(speeds, drag)
        require(
            not compiled,
            f"The values are right, but after `coast(speeds, 0.3)`, `coast(speeds, {drag})` compiled "
            f"{', '.join(f'`{name}`' for name in compiled)} again.\n\n{think}",
        )


coast = Exercise(
    "coast",
    level=2,
    task="""
        With the engine off, air resistance takes 0.01 · `drag` · v² from a car's speed v in each time
        step. `coast` returns each of `speeds`, of shape (n,), after 100 steps. The starter's values are
        right, but it compiles on every call. Repair it.
    """,
    starter="""
        from functools import partial


        @partial(jax.jit, static_argnums=0)
        def repeat(step, state):
            return jax.lax.fori_loop(0, 100, lambda _, state: step(state), state)


        def coast(speeds, drag):
            return repeat(lambda v: v - 0.01 * drag * v**2, speeds)
    """,
    hints=[
        "What is in the key of `repeat`? Which part of it is different on each call of `coast`?",
        "The `lambda` is made anew whenever the body of `coast` runs. So make that body run only once, "
        "or move the function out and pass `drag` beside it.",
        "Put `@jax.jit` on `coast`. Then `drag` is traced, and the `lambda` is made only during the trace.",
    ],
    values=[
        Values(
            _coast_cases,
            _coast,
            jit=False,
            think="Is an earlier `drag` baked into the program? If not, count your steps.",
        )
    ],
    techniques=[
        Technique(
            "After one call, another with the same or a new `drag` compiles nothing.", _coast_compiles_once
        ),
        Technique(
            "It works under `jit`, without callbacks to Python.",
            lambda answer, _: require_no_callback(answer, floats(3), floats()),
        ),
    ],
    solution=Solution(
        code="""
            @jax.jit
            def coast(speeds, drag):
                return jax.lax.fori_loop(0, 100, lambda _, v: v - 0.01 * drag * v**2, speeds)
        """,
        why="""
            The key now holds `coast`, which is always the same object, and the type of `drag`. A `lambda`
            inside a jitted function does no harm, since a hit never reaches the line that makes it.
        """,
        other_way="""
            from jax.tree_util import Partial


            def slow_down(drag, v):
                return v - 0.01 * drag * v**2


            @jax.jit
            def repeat(step, state):
                return jax.lax.fori_loop(0, 100, lambda _, state: step(state), state)


            def coast(speeds, drag):
                return repeat(Partial(slow_down, drag), speeds)
        """,
        contrast="""
            JAX's `Partial` is a function that is also a pytree, so it need not be static. `slow_down`
            goes into its structure, and `drag` is a leaf.
        """,
    ),
)


_APPLY = Method("Scaler", "apply")


def _scale(factor: Any, mode: str, x: np.ndarray) -> np.ndarray:
    return x * factor if mode == "mul" else x / factor


def _scaler_cases(rng: Rng) -> Iterator[Case]:
    yield Case(factor=2.0, mode="mul", x=np.array([1.0, 6.0]))
    yield Case(factor=4.0, mode="div", x=rng.uniform(1, 9, 2).round(1))
    yield Case(factor=-2, mode="div", x=np.array([1, 6]), think="Division is `/`, even for integers.")


def _scaler_sequences(rng: Rng) -> Iterator[Case]:
    yield Case(settings=[(2.0, "mul"), (4.0, "mul"), (4.0, "div"), (2.0, "mul")], x=np.array([1.0, 6.0]))
    yield Case(settings=[(factor, "div") for factor in rng.uniform(1, 3, size=2)], x=rng.normal(size=(2, 3)))


def _factor_is_traced(answer: Any, _: Rng) -> None:
    think = "The factor's value is in the cache's key. Make it a leaf, and keep only `mode` static."
    x = np.ones(2)
    _APPLY.require_one_trace(answer, [(2.0, "mul"), (3.5, "mul")], x, think)
    _APPLY.require_one_trace(answer, [(2, "div"), (3, "div")], x, think)


scaler = Exercise(
    "Scaler",
    level=2,
    task="""
        Write a class `Scaler(factor, mode)`, whose method `apply(x)` returns x · factor if `mode` is
        `"mul"`, and x / factor if it is `"div"`. The factor is a Python number or a scalar array.
        `jax.jit(lambda scaler, x: scaler.apply(x))` must accept it. You may replace the whole starter.
    """,
    starter="""
        class Scaler:
            def __init__(self, factor, mode):
                ...

            def apply(self, x):
                ...
    """,
    hints=[
        "Which of the two fields is a number to compute with, and which decides what the program is?",
        "`factor` should be a leaf. `mode` is a string that an `if` looks at, so it must be static.",
        "Make it a dataclass with `mode: str = field(metadata={'static': True})`, and put "
        "`@jax.tree_util.register_dataclass` above `@dataclass`.",
    ],
    values=[
        Values(
            _scaler_cases,
            _scale,
            call=lambda answer, factor, mode, x: answer(factor, mode).apply(x),
            shown="Scaler(factor, mode).apply(x)",
            jit=False,
            think='It is `x * factor` for "mul", and `x / factor` for "div".',
            mistakes=[Mistake(lambda factor, mode, x: factor / x, "You divided the factor by x.")],
        ),
        Values(
            _scaler_sequences,
            lambda settings, x: [_scale(factor, mode, x) for factor, mode in settings],
            call=_APPLY.in_turn,
            shown="[jitted(Scaler(*s), x) for s in settings]",
            rule=f"{_ORDINARY} One jitted function stays right as the factor and the mode change.",
            jit=False,
            think="It is right outside `jit`. Inside, the object is rebuilt from its leaves and its static "
            "part. Do both fields make that trip, and does `==` on the static part notice a change?",
        ),
    ],
    techniques=[Technique("A new factor of the same type causes no new trace.", _factor_is_traced)],
    advice={
        "Non-hashable static": STATIC_SELF,
        r"FrozenInstanceError|its signature is `Scaler\(\)": "A dataclass writes its own `__init__`, from "
        "the names that are annotated in the class's body. Give each field a line such as `factor: float`, "
        "and do not assign to `self`.",
    },
    solution=Solution(
        code="""
            from dataclasses import dataclass, field


            @jax.tree_util.register_dataclass
            @dataclass(frozen=True)
            class Scaler:
                factor: float
                mode: str = field(metadata={"static": True})

                def apply(self, x):
                    return x * self.factor if self.mode == "mul" else x / self.factor
        """,
        why="""
            The key holds the mode's value and only the factor's type. So there is one program for each
            mode, the `if` runs during its trace, and the factor is an input.
        """,
        other_way="""
            class Scaler:
                def __init__(self, factor, mode):
                    self.factor, self.mode = factor, mode

                def apply(self, x):
                    return x * self.factor if self.mode == "mul" else x / self.factor


            jax.tree_util.register_pytree_node(
                Scaler,
                lambda scaler: ([scaler.factor], scaler.mode),
                lambda mode, leaves: Scaler(leaves[0], mode),
            )
        """,
        contrast="Give JAX two functions: one to take the object apart, and one to put it together.",
    ),
)


_READ = Method(
    "Sensor", "read", "`stride` decides the length of the result. Can it be a tracer?", explains=IndexError
)


def _sensor_cases(rng: Rng) -> Iterator[Case]:
    mean, rise = np.array([0.5, 0.5]), np.array([-1.0, 1.0])
    yield Case(settings=[(mean, 2), (rise, 2), (rise, 1)], signal=np.array([0.0, 2.0, 6.0, 12.0, 20.0]))
    yield Case(settings=[(rng.normal(size=4), 3)], signal=rng.normal(size=14))


def _weights_are_traced(answer: Any, _: Rng) -> None:
    settings = [(jnp.array(np.array(weights)), 2) for weights in ([0.5, 0.5], [-1.0, 1.0])]
    think = "As a tuple the weights can be static, but then their values are in the key. Make them a leaf."
    _READ.require_one_trace(answer, settings, np.ones(5), think)


sensor = Exercise(
    "Sensor",
    level=2,
    task="""
        A height sensor smooths a signal with an array of `weights`, and reports every `stride`-th
        result. `read` is right, but the class fails under `jit`. Repair it without changing `read`.
    """,
    starter="""
        from dataclasses import dataclass, field


        @jax.tree_util.register_dataclass
        @dataclass(frozen=True)
        class Sensor:
            weights: jax.Array = field(metadata={"static": True})
            stride: int

            def read(self, signal):
                return jnp.correlate(signal, self.weights)[:: self.stride]
    """,
    hints=[
        "For each field, ask: must its value be known to work out the shape of the result?",
        "Only the *length* of `weights` matters to the shape, and a leaf's shape is in the key already. "
        "The value of `stride` matters.",
        "Move `= field(metadata={'static': True})` from `weights` to `stride`.",
    ],
    values=[
        Values(
            _sensor_cases,
            lambda settings, signal: [
                np.correlate(signal, weights)[::stride] for weights, stride in settings
            ],
            call=_READ.in_turn,
            shown="[jitted(Sensor(*s), signal) for s in settings]",
            rule=_ORDINARY,
            jit=False,
            think="Each sensor should use its own weights and its own stride.",
        )
    ],
    techniques=[Technique("New weights of the same shape cause no new trace.", _weights_are_traced)],
    solution=Solution(
        code="""
            from dataclasses import dataclass, field


            @jax.tree_util.register_dataclass
            @dataclass(frozen=True)
            class Sensor:
                weights: jax.Array
                stride: int = field(metadata={"static": True})

                def read(self, signal):
                    return jnp.correlate(signal, self.weights)[:: self.stride]
        """,
        why="""
            "Static" does not mean "seldom changes". It means that the trace needs the value. It needs the
            stride, to know the result's length, and only the shape of the weights.
        """,
        other_way="""
            class Sensor:
                def __init__(self, weights, stride):
                    self.weights, self.stride = weights, stride

                def read(self, signal):
                    return jnp.correlate(signal, self.weights)[:: self.stride]


            jax.tree_util.register_dataclass(Sensor, data_fields=["weights"], meta_fields=["stride"])
        """,
        contrast="Name the fields in the call. This suits any class whose `__init__` only stores them.",
    ),
)


_SPEED = Method(
    "Tyre", "speed", "To rebuild the object, JAX passes tracers to `tree_unflatten`. What meets them next?"
)
_INCH = 0.0254


def _tyre_speed(diameter: float, turns: float) -> float:
    return np.pi * _INCH * diameter * turns


def _tyre_cases(rng: Rng) -> Iterator[Case]:
    yield Case(diameter=20.0, turns=10.0)
    yield Case(diameter=rng.uniform(10, 30), turns=rng.uniform(5, 15))


def _tyre_is_validated(answer: Any, _: Rng) -> None:
    for diameter in (-20.0, 0.0, -1):
        try:
            answer(diameter)
        except ValueError:
            continue
        require(
            False,
            f"`Tyre({diameter})` raised no ValueError.\n\nKeep the check, and let only JAX go round it.",
        )


def _tyre_takes_any_leaves(answer: Any, _: Rng) -> None:
    tyre = answer(20.0)
    for what, change in {"placeholders": lambda _: object(), "negative arrays": jnp.negative}.items():
        try:
            jax.tree.map(change, tyre)
        except Exception as error:
            require(
                False,
                f"Rebuilding `Tyre(20.0)` with {what} as leaves raised {summarise_error(error)}\n\n"
                "Tracers are not the only strange leaves. Can `tree_unflatten` store them without looking?",
            )


def _diameter_is_traced(answer: Any, _: Rng) -> None:
    _SPEED.require_one_trace(answer, [(20.0,), (26.0,)], 1.0, "The size must be a leaf, and not static.")


tyre = Exercise(
    "Tyre",
    level=2,
    task="""
        Tyres are sold by their `diameter` in inches, and this class works in metres. `speed(turns)` is
        the car's speed in metres a second, at `turns` revolutions a second. It is right outside `jit`.
        Make it right inside too. There are two faults, and both show when JAX rebuilds the object.
    """,
    starter="""
        @jax.tree_util.register_pytree_node_class
        class Tyre:
            def __init__(self, diameter):
                if diameter <= 0:
                    raise ValueError("The diameter must be positive.")
                self.metres = 0.0254 * diameter

            def speed(self, turns):
                return jnp.pi * self.metres * turns

            def tree_flatten(self):
                return [self.metres], None

            @classmethod
            def tree_unflatten(cls, static, leaves):
                return cls(*leaves)
    """,
    hints=[
        "Follow a `Tyre(20.0)` through `tree_flatten` and `tree_unflatten`. What is `metres` afterwards?",
        "`cls(*leaves)` runs `__init__` again, which checks a tracer, and takes metres for inches.",
        "In `tree_unflatten`, make an empty tyre with `object.__new__(cls)`, and set its `metres`.",
    ],
    values=[
        Values(
            _tyre_cases,
            _tyre_speed,
            call=lambda answer, diameter, turns: answer(diameter).speed(turns),
            shown="Tyre(diameter).speed(turns)",
            jit=False,
            think="One turn covers π × the diameter, and an inch is 0.0254 metres.",
        ),
        Values(
            _tyre_cases,
            _tyre_speed,
            call=lambda answer, diameter, turns: jax.tree.map(lambda x: x, answer(diameter)).speed(turns),
            shown="jax.tree.map(lambda x: x, Tyre(diameter)).speed(turns)",
            rule="Flattening and unflattening give the same tyre back.",
            jit=False,
            think="Does `tree_unflatten` exactly undo `tree_flatten`?",
            mistakes=[
                Mistake(
                    lambda diameter, turns: _tyre_speed(_INCH * diameter, turns),
                    "The inches were converted twice: once when you made the tyre, and again when JAX "
                    "rebuilt it through `__init__`.",
                )
            ],
        ),
        Values(
            lambda rng: [Case(settings=[(20.0,), (float(rng.uniform(10, 30)),)], turns=10.0)],
            lambda settings, turns: [_tyre_speed(diameter, turns) for (diameter,) in settings],
            call=_SPEED.in_turn,
            shown="[jitted(Tyre(*s), turns) for s in settings]",
            rule=_ORDINARY,
            jit=False,
            think="It is right outside `jit`. Is the size a leaf, or hidden where the cache cannot see it?",
        ),
    ],
    techniques=[
        Technique("A new diameter of the same type causes no new trace.", _diameter_is_traced),
        Technique("A Python number that is not positive still raises ValueError.", _tyre_is_validated),
        Technique(
            "`jax.tree.map` can replace its leaves by negative arrays, or by `object()` placeholders.",
            _tyre_takes_any_leaves,
        ),
    ],
    solution=Solution(
        code="""
            @jax.tree_util.register_pytree_node_class
            class Tyre:
                def __init__(self, diameter):
                    if diameter <= 0:
                        raise ValueError("The diameter must be positive.")
                    self.metres = 0.0254 * diameter

                def speed(self, turns):
                    return jnp.pi * self.metres * turns

                def tree_flatten(self):
                    return [self.metres], None

                @classmethod
                def tree_unflatten(cls, static, leaves):
                    tyre = object.__new__(cls)
                    (tyre.metres,) = leaves
                    return tyre
        """,
        why="`__init__` now runs once, for you. JAX's way in neither checks nor converts.",
        other_way="""
            from dataclasses import dataclass


            @jax.tree_util.register_dataclass
            @dataclass(frozen=True)
            class Tyre:
                diameter: float

                def __post_init__(self):
                    if isinstance(self.diameter, int | float) and self.diameter <= 0:
                        raise ValueError("The diameter must be positive.")

                def speed(self, turns):
                    return jnp.pi * 0.0254 * self.diameter * turns
        """,
        contrast="Store what was given and convert it on use. Check only Python numbers, and let arrays by.",
    ),
)


_RECORD = Method(
    "TripMeter", "record", "Leaves arrive as tracers. Does an `if`, or Python's `max`, meet one?"
)


def _trip_cases(rng: Rng) -> Iterator[Case]:
    yield Case(distance=0.0, top_speed=0.0, legs=[(10.0, 2.0), (30.0, 1.0), (20.0, 3.0)])
    yield Case(distance=100.0, top_speed=50.0, legs=[tuple(leg) for leg in rng.uniform(1, 40, (2, 2))])


def _trip(distance: float, top_speed: float, legs: Settings) -> dict[str, float]:
    return {
        "distance": distance + sum(speed * seconds for speed, seconds in legs),
        "top_speed": max(top_speed, *(speed for speed, _ in legs)),
    }


def _drive(answer: Any, distance: float, top_speed: float, legs: Settings) -> dict[str, Any]:
    call, _ = _RECORD.jitted()
    meter, label = answer(distance, top_speed), show_call("TripMeter", (distance, top_speed))
    for leg in legs:
        meter = call(label, meter, *leg)
        require(
            isinstance(meter, answer),
            f"On {label}, `record{leg}` returned {'None' if meter is None else type(meter).__name__}, "
            "expected a TripMeter.\n\nOnly what a jitted function returns gets out of it.",
        )
    require_no_callback(_RECORD.run, meter, *legs[0])
    return {"distance": meter.distance, "top_speed": meter.top_speed}


def _old_meter_is_kept(answer: Any, _: Rng) -> None:
    meter = answer(5.0, 1.0)
    meter.record(10.0, 2.0)
    after = float(meter.distance), float(meter.top_speed)
    require(
        after == (5.0, 1.0),
        f"Outside `jit`, `record(10.0, 2.0)` changed `TripMeter(5.0, 1.0)` itself to {after}.\n\nInside "
        "`jit` it changes only a copy, so the outcome would depend on `jit`. Build a new meter.",
    )


trip_meter = Exercise(
    "TripMeter",
    level=1,
    task="""
        A trip meter keeps the `distance` travelled and the `top_speed`. Under `jit`, this one never
        moves. Make `record(speed, seconds)` return the updated `TripMeter`, so that you can write
        `meter = meter.record(10.0, 2.0)`. Keep the names of the fields.
    """,
    starter="""
        from dataclasses import dataclass


        @jax.tree_util.register_dataclass
        @dataclass
        class TripMeter:
            distance: float
            top_speed: float

            def record(self, speed, seconds):
                self.distance += speed * seconds
                self.top_speed = jnp.maximum(self.top_speed, speed)
    """,
    hints=[
        "Under `jit`, which object is `self`? What happens to it when the trace ends?",
        "Work out the two new numbers without assigning to `self`.",
        "Return `TripMeter(new_distance, new_top_speed)`.",
    ],
    values=[
        Values(
            _trip_cases,
            _trip,
            call=_drive,
            shown="meter = jitted(meter, speed, seconds)",
            rule=_ORDINARY,
            jit=False,
            think="Each leg is a (speed, seconds), and adds their product to the distance so far. "
            "The top speed never falls.",
        )
    ],
    techniques=[Technique("`record` leaves the old meter unchanged, outside `jit` too.", _old_meter_is_kept)],
    advice={
        "FrozenInstanceError": "A frozen `self` cannot be assigned to. Build a new meter, and return it."
    },
    solution=Solution(
        code="""
            from dataclasses import dataclass


            @jax.tree_util.register_dataclass
            @dataclass(frozen=True)
            class TripMeter:
                distance: float
                top_speed: float

                def record(self, speed, seconds):
                    return TripMeter(self.distance + speed * seconds, jnp.maximum(self.top_speed, speed))
        """,
        why="The new state is an output of the program. Freezing makes any later `self.… =` an error.",
        other_way="""
            from typing import NamedTuple


            class TripMeter(NamedTuple):
                distance: float
                top_speed: float

                def record(self, speed, seconds):
                    moved = self._replace(distance=self.distance + speed * seconds)
                    return moved._replace(top_speed=jnp.maximum(self.top_speed, speed))
        """,
        contrast="No field is static, so a `NamedTuple` is enough. Its `_replace` returns a changed copy.",
    ),
)


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class _Spring:
    stiffness: Any
    damping: Any
    steps: int = field(metadata={"static": True})


def _cost(spring: _Spring) -> jax.Array:
    return spring.stiffness * jnp.sum(jnp.full(spring.steps, spring.damping) ** 2)


def _cost_gradients(_: Any, springs: Settings) -> np.ndarray:
    return np.array([[steps * c**2, 2 * steps * k * c, steps] for k, c, steps in springs])


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class _Wheel:
    mass: Any
    radius: Any
    spokes: int = field(metadata={"static": True})
    power: int = field(metadata={"static": True})


def _inertia(wheel: _Wheel) -> jax.Array:
    return wheel.spokes * wheel.mass * wheel.radius**wheel.power


def _inertia_gradients(_: Any, wheels: Settings) -> np.ndarray:
    return np.array([[n * r**p, n * m * p * r ** (p - 1), n, p] for m, r, n, p in wheels])


def _fleet(cls: type, settings: Settings) -> Arg:
    names = [each.name for each in fields(cls)]
    shown = (", ".join(f"{n}={v:g}" for n, v in zip(names, each, strict=True)) for each in settings)
    text = ",\n ".join(f"{cls.__name__.lstrip('_')}({each})" for each in shown)
    return Arg([cls(*each) for each in settings], settings, f"[{text}]")


def _spring_cases(rng: Rng) -> Iterator[Case]:
    f = Arg(_cost, None, "a function equal to steps * stiffness * damping**2, with steps static")
    yield Case(f=f, springs=_fleet(_Spring, [(1.0, 2.0, 1), (3.0, 1.0, 1)]))
    stiffnesses = (rng.choice(np.arange(2, 40), 3, replace=False) / 4).tolist()
    springs = list(zip(stiffnesses, (2.0, 1.0, 3.0), (1, 2, 1), strict=True))
    yield Case(f=f, springs=_fleet(_Spring, springs))


def _wheel_cases(rng: Rng) -> Iterator[Case]:
    kinds = [(3, 2), (1, 2), (3, 3), (1, 2), (3, 2)]
    yield Case(
        f=Arg(_inertia, None, "a function equal to spokes * mass * radius**power, with the last two static"),
        springs=_fleet(_Wheel, [(rng.uniform(1, 2), rng.uniform(1, 2), *kind) for kind in kinds]),
        think="This class has other names, and two static fields. `jax.tree.structure` holds all the static "
        "fields of any class, and `jax.tree.map` reaches all its leaves.",
    )


def _gradient_table(answer: Any, f: Any, springs: list[Any]) -> Any:
    gradients = answer(f, list(springs))
    if gradients is None:
        return None
    cls = type(springs[0])
    require(
        isinstance(gradients, list | tuple)
        and all(isinstance(g, cls) and not any(map(np.ndim, vars(g).values())) for g in gradients),
        f"For {len(springs)} springs, expected a list of as many objects of their class, with scalar "
        "leaves.\n\n`jax.tree.map(lambda leaf: leaf[i], batch)` takes object i out of a batch.",
    )
    return jnp.array([[getattr(g, each.name) for each in fields(cls)] for g in gradients])


def _one_copy_for_each_kind(answer: Any, _: Rng) -> None:
    def copies(count: int) -> int:
        springs = [_Spring(floats(), floats(), 1 + i % 2) for i in range(count)]
        # Each copy of the gradient holds a cosine, which nothing else in an answer has reason to use.
        program = measure_jaxpr(lambda springs: answer(lambda s: jnp.sin(_cost(s)), springs), springs)
        return program.primitives["cos"]

    few, many = copies(4), copies(12)
    require(
        many <= few,
        f"The values are right, but with two values of `steps`, the program has {few} copies of the "
        f"gradient for 4 springs, and {many} for 12.\n\nSprings with equal structures can share one `vmap`, "
        "even if they are not neighbours in the list.",
    )


fleet_gradients = Exercise(
    "fleet_gradients",
    level=3,
    task="""
        `springs` is a list of pytree objects of one class, whose leaves are float scalars. Their static
        fields may differ, so one `vmap` cannot take them all. Return the list
        `[jax.grad(f)(spring) for spring in springs]`, but batch together those that can share a
        program. Your function must not depend on the names of the fields, or on how many there are.
    """,
    starter="""
        def fleet_gradients(f, springs):
            ...
    """,
    hints=[
        "Which springs would share an entry in `jit`'s cache? What could be the key of a dict of groups?",
        "Group the *positions* by `jax.tree.structure(spring)`. "
        "`jax.tree.map(lambda *leaves: jnp.stack(leaves), *group)` turns a group into one batched object.",
        "Call `jax.vmap(jax.grad(f))` on each batch. Take out gradient i with "
        "`jax.tree.map(lambda leaf: leaf[i], gradients)`, and store it at its spring's position.",
    ],
    values=[
        Values(
            _spring_cases,
            _cost_gradients,
            call=_gradient_table,
            shown="[(g.stiffness, g.damping, g.steps) for g in fleet_gradients(f, springs)]",
            think="Gradient i belongs to spring i, and keeps its static fields.",
            mistakes=[
                Mistake(
                    lambda f, springs: _cost_gradients(f, sorted(springs, key=lambda spring: spring[2])),
                    "These are in the order of the groups. Remember each spring's position in the list.",
                ),
                Mistake(
                    lambda f, springs: _cost_gradients(f, [(k, c, springs[0][2]) for k, c, _ in springs]),
                    "Every spring was given the static fields of the first. Group them by structure.",
                ),
            ],
        ),
        Values(
            _wheel_cases,
            _inertia_gradients,
            call=_gradient_table,
            shown="[(g.mass, g.radius, g.spokes, g.power) for g in fleet_gradients(f, springs)]",
            rule="It is tried on two classes, with different fields.",
        ),
    ],
    techniques=[
        Technique(
            "More springs with the same static fields add no more copies of `f` to the program.",
            _one_copy_for_each_kind,
        )
    ],
    solution=Solution(
        code="""
            def fleet_gradients(f, springs):
                groups = {}
                for position, spring in enumerate(springs):
                    groups.setdefault(jax.tree.structure(spring), []).append(position)

                results = [None] * len(springs)
                for positions in groups.values():
                    batch = jax.tree.map(lambda *leaves: jnp.stack(leaves), *[springs[p] for p in positions])
                    gradients = jax.vmap(jax.grad(f))(batch)
                    for i, position in enumerate(positions):
                        results[position] = jax.tree.map(lambda leaf, i=i: leaf[i], gradients)
                return results
        """,
        why="""
            A structure holds the class and its static fields, and can be a dict's key. So the groups are
            the entries that `jit`'s cache would make, and within one, only the leaves differ.
        """,
        other_way="""
            def fleet_gradients(f, springs):
                structures = [jax.tree.structure(spring) for spring in springs]
                rows = {}
                for kind in set(structures):
                    table = jnp.array([jax.tree.leaves(s) for s, k in zip(springs, structures) if k == kind])
                    rows[kind] = iter(jax.vmap(jax.grad(lambda row: f(kind.unflatten(row))))(table))
                return [kind.unflatten(next(rows[kind])) for kind in structures]
        """,
        contrast="Put each group's leaves in a table, and rebuild the object inside the mapped function.",
    ),
)

EXERCISES = [program_numbers, track, coast, scaler, sensor, tyre, trip_meter, fleet_gradients]
