from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, constant_size, floats, hard

from ..shared import Layer


def _momentum_case(params: Any, steps: int, rate: float, mass: float, shrink: float = 0.0) -> Case:
    import optax  # Every chapter's exercises load together, and only this one needs it.

    optimiser, text = optax.sgd(rate, momentum=mass), f"optax.sgd({rate}, momentum={mass})"
    if shrink:
        optimiser = optax.chain(optax.add_decayed_weights(shrink), optimiser)
        text = f"optax.chain(optax.add_decayed_weights({shrink}), {text})"

    def loss(params: Any) -> Any:
        return sum(jnp.sum((leaf - 1) ** 2) for leaf in jax.tree.leaves(params)) / 2

    return Case(
        optimiser=Arg(optimiser, (rate, mass, shrink), text),
        loss=Arg(loss, None, "half the sum of (p - 1) ** 2 over all the parameters p"),
        params=params,
        steps=steps,
    )


def _optimiser_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := _momentum_case(np.array([0.0, 5.0]), 2, rate=0.5, mass=0.25))
    nested = {
        "layer": Layer(rng.normal(size=(2, 2)), None),
        "rest": (rng.normal(size=1), rng.normal(size=())),
    }
    yield _momentum_case(nested, 257, rate=0.0005, mass=0.9)
    yield _momentum_case(np.array([2.0, -3.0]), 3, rate=0.1, mass=0.5, shrink=0.25)
    far = "Here the parameters are far from the minimum, so the gradients and the updates are very large."
    yield hard.vary(first, {"params": np.array([3e6, -5e6])}, far, scale=1e6)
    yield hard.vary(first, {"steps": 0}, "Here there are no steps, so the parameters stay as they are.")


def _descend(settings: Any, _: Any, params: Any, steps: int, *, forget: bool = False, sign: int = 1) -> Any:
    rate, mass, shrink = settings

    def one(leaf: np.ndarray) -> np.ndarray:
        velocity = np.zeros_like(leaf)
        for _ in range(steps):
            velocity = (0 if forget else mass) * velocity + leaf - 1 + shrink * leaf
            leaf = leaf - sign * rate * velocity
        return leaf

    return jax.tree.map(one, params)


def _run_for(answer: Any, params: Any, counted: Any) -> Any:
    args = _momentum_case(None, 0, rate=0.1, mass=0.5).for_answer()
    return answer(args["optimiser"], args["loss"], params, len(counted))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        This should take `steps` steps of an Optax `optimiser` on `loss(params)`, and return the final
        parameters, which can be any pytree. `steps` may be 0. The optimiser does not ask for the loss itself,
        as `lbfgs` would. The starter works with plain `optax.sgd(0.1)`. But momentum makes no difference to
        it, and with weight decay it raises an error. Repair both faults.
    """,
    hints=[
        "Momentum remembers earlier gradients. Where is that memory kept, and which one does step 2 see?",
        "`update` cannot change `state`. It returns a new one, which must reach the next step.",
        "Carry the pair `(params, state)`. Give `update` the parameters too: weight decay needs them.",
    ],
    values=[
        Values(
            _optimiser_cases,
            _descend,
            static=["optimiser", "steps"],
            think="Each step gives `update` the gradient at the current parameters, the latest state and the "
            "current parameters, and adds the updates. Return only the parameters.",
            mistakes=[
                Mistake(
                    lambda *args: _descend(*args, forget=True),
                    "That is the result if the momentum was lost after every step. Does each step start from "
                    "the initial state? Carry the new state to the next step.",
                ),
                Mistake(
                    lambda *args: _descend(*args, sign=-1),
                    "The parameters went uphill. Do you subtract the updates, or negate the gradient? "
                    "Optax's updates already have their minus sign.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "requires the current value of parameters"
        ): "Weight decay shrinks the parameters, so it has to see "
        "them. They are the third argument of `update`."
    },
    techniques=[constant_size("steps", lambda n: [floats(2), floats(n)], call=_run_for)],
)
