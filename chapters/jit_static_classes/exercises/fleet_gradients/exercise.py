import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.chapters.jit_static_classes._methods import Settings
from jaxbook.checking import Arg, Case, Exercise, Mistake, Technique, Values, floats, require
from jaxbook.programs import measure_jaxpr


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class _Spring:
    stiffness: Any
    damping: Any
    steps: int = field(metadata={"static": True})


def _cost(spring: _Spring, price: float = 1) -> jax.Array:
    return price * spring.stiffness * jnp.sum(jnp.full(spring.steps, spring.damping) ** 2)


def _cost_gradients(price: float, springs: Settings) -> np.ndarray:
    return np.array([[price * steps * c**2, 2 * price * steps * k * c, steps] for k, c, steps in springs])


def _priced(price: float) -> Arg:
    """The function for the answer, and its price for the reference. Every such function has the same code."""
    shown = f"a function equal to {price} * steps * stiffness * damping**2, with steps static"
    return Arg(lambda spring: _cost(spring, price), price, shown)


@jax.tree_util.register_pytree_node_class
class _Wheel:
    def __init__(self, mass: Any, radius: Any, spokes: int, power: float) -> None:
        self.mass, self.radius, self.spokes, self.power = mass, radius, spokes, power

    def tree_flatten(self) -> tuple[tuple[Any, Any], tuple[int, float]]:
        return (self.mass, self.radius), (self.spokes, self.power)

    @classmethod
    def tree_unflatten(cls, static: tuple[int, float], leaves: tuple[Any, Any]) -> "_Wheel":
        return cls(*leaves, *static)


def _inertia(wheel: _Wheel) -> jax.Array:
    return wheel.spokes * wheel.mass * wheel.radius**wheel.power


def _inertia_gradients(_: Any, wheels: Settings) -> np.ndarray:
    return np.array([[n * r**p, n * m * p * r ** (p - 1), n, p] for m, r, n, p in wheels])


def _fleet(cls: type, settings: Settings) -> Arg:
    names = inspect.signature(cls).parameters
    shown = (", ".join(f"{n}={v:g}" for n, v in zip(names, each, strict=True)) for each in settings)
    text = ",\n ".join(f"{cls.__name__.lstrip('_')}({each})" for each in shown)
    return Arg([cls(*each) for each in settings], settings, f"[{text}]")


def _spring_cases(rng: np.random.Generator) -> Iterator[Case]:
    f = _priced(1)
    yield Case(f=f, springs=_fleet(_Spring, [(1.0, 2.0, 1), (3.0, 1.0, 1)]))
    stiffnesses = (rng.choice(np.arange(2, 40), 3, replace=False) / 4).tolist()
    springs = list(zip(stiffnesses, (2.0, -1.5, 0.0), (1, 2, 1), strict=True))
    yield Case(
        f=_priced(3),
        springs=_fleet(_Spring, [*springs, springs[0]]),
        think="Here the springs differ in `steps`, and `f` is another function than in the call before. "
        "Gradient i is that of this `f` for spring i, and keeps its static fields.",
    )
    yield Case(f=f, springs=_fleet(_Spring, []), think="With no springs, the result is an empty list.")


def _wheel_cases(rng: np.random.Generator) -> Iterator[Case]:
    kinds = [(3, 2.0), (1, 2.0), (3, 2.5), (1, 2.0), (3, 2.0)]
    yield Case(
        f=Arg(_inertia, None, "a function equal to spokes * mass * radius**power, with the last two static"),
        springs=_fleet(_Wheel, [(rng.uniform(1, 2), rng.uniform(1, 2), *kind) for kind in kinds]),
        think="This class has other names, and two static fields, of which one is a float. It is not a "
        "dataclass. `jax.tree.structure` holds all the static fields of any pytree, and `jax.tree.map` "
        "reaches all its leaves.",
    )


def _gradient_table(answer: Any, f: Any, springs: list[Any]) -> Any:
    gradients = answer(f, list(springs))
    if gradients is None:
        return None
    cls, names = (type(springs[0]), list(vars(springs[0]))) if springs else (_Spring, [])
    require(
        isinstance(gradients, list | tuple)
        and all(isinstance(g, cls) and not any(map(np.ndim, vars(g).values())) for g in gradients),
        f"For {len(springs)} springs, expected a list of as many objects of their class, with scalar "
        "leaves.\n\n`jax.tree.map(lambda leaf: leaf[i], batch)` takes object i out of a batch.",
    )
    return jnp.array([[getattr(g, name) for name in names] for g in gradients])


def _one_copy_for_each_kind(answer: Any, _: np.random.Generator) -> None:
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


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `springs` is a list, perhaps empty, of pytree objects of one class, whose leaves are float scalars.
        Their static fields may differ, so one `vmap` cannot take them all. Return the list
        `[jax.grad(f)(spring) for spring in springs]`, but batch together those that can share a
        program. Your function must work for any pytree class, whatever its fields are.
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
                    "These are the right gradients, in the order of the groups. Do you remember each "
                    "spring's position in the list?",
                ),
                Mistake(
                    lambda f, springs: _cost_gradients(f, [(k, c, springs[0][2]) for k, c, _ in springs]),
                    "These are the gradients if every spring has the static fields of the first. Do you "
                    "group the springs by their structure?",
                ),
            ],
        ),
        Values(
            _wheel_cases,
            _inertia_gradients,
            call=_gradient_table,
            shown="[(g.mass, g.radius, g.spokes, g.power) for g in fleet_gradients(f, springs)]",
        ),
    ],
    techniques=[
        Technique(
            "More springs with the same static fields add no more copies of `f` to the program.",
            _one_copy_for_each_kind,
        )
    ],
)
