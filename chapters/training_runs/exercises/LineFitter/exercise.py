import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import grain
import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Technique, Values, require

_STEPS = 7
_PARTS = {
    "velocity": "the optimiser's velocity",
    "count": "the count that sets the learning rate",
    "key": "the random key",
    "position": "the position in the data",
    "average": "the average of the weights",
}


def _dataset(xs: Any, ys: Any, reads: list[int]) -> Any:
    def read(index: int) -> tuple[np.ndarray, np.ndarray]:
        reads.append(index)
        return np.asarray(xs)[index], np.asarray(ys)[index]

    return grain.MapDataset.range(len(xs)).map(read).to_iter_dataset(grain.ReadOptions(0, 0))


def _through_a_file(leaf: Any) -> Any:
    require(
        isinstance(leaf, jax.Array | np.ndarray | np.generic | int | float | str),
        f"The state holds a {type(leaf).__name__}, expected only arrays, numbers and strings.",
        advice="A live object dies with its process. For an iterator, save its `get_state()`.",
    )
    return leaf.copy() if isinstance(leaf, np.ndarray) else leaf


def _run(answer: Any, dataset: Any, seed: int, kills: Sequence[int]) -> dict[str, Any]:
    fitter, losses = answer(dataset, seed), []
    for step in range(_STEPS):
        if step in kills:
            state = jax.tree.map(_through_a_file, fitter.get_state())
            fitter = answer(dataset, seed)
            fitter.set_state(state)
        losses.append(fitter.step())
    return {"losses": np.array(losses), "average": fitter.average}


def _fit(xs: np.ndarray, ys: np.ndarray, noise: np.ndarray, kills: Any, lost: Sequence[str] = ()) -> Any:
    """The run in NumPy, where each kill sets the `lost` parts back to the start."""
    start: dict[str, Any] = dict.fromkeys(["w", "velocity", "average"], np.zeros(2))
    start |= dict.fromkeys(["count", "key", "position"], 0)
    state, losses = dict(start), []
    for step in range(_STEPS):
        if step in kills:
            state |= {name: start[name] for name in lost}
        noisy = xs[state["position"]] + 0.3 * noise[state["key"]]
        errors = noisy @ state["w"] - ys[state["position"]]
        losses.append(np.mean(errors**2))
        state |= {name: state[name] + 1 for name in ("count", "key", "position")}
        state["velocity"] = 0.9 * state["velocity"] + 2 * errors @ noisy / len(errors)
        state["w"] = state["w"] - 0.1 / state["count"] * state["velocity"]
        state["average"] = 0.8 * state["average"] + 0.2 * state["w"]
    return {"losses": np.array(losses), "average": state["average"]}


def _seed(seed: int) -> Arg:
    """The answer gets the seed, and the reference gets the noise that it leads to."""
    key, noise = jax.random.key(seed), []
    for _ in range(_STEPS):
        key, subkey = jax.random.split(key)
        noise.append(jax.random.normal(subkey, (3, 2), jnp.float32))
    return Arg(seed, np.array(noise, float), str(seed))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    for kills in ([3], [0, 2, 5]):
        xs = rng.normal(size=(_STEPS, 3, 2))
        yield Case(xs=xs, ys=xs @ [2.0, -1.0], seed=_seed(int(rng.integers(1000))), kills=kills)


def _losing(lost: Sequence[str]) -> Mistake:
    return Mistake(
        lambda xs, ys, noise, kills: _fit(xs, ys, noise, kills, lost),
        f"That is what a run gives if it resumes without {' or '.join(_PARTS[name] for name in lost)}.",
    )


def _reads_nothing_twice(answer: Any, _: np.random.Generator) -> None:
    reads: list[int] = []
    _run(answer, _dataset(np.ones((_STEPS, 3, 2)), np.ones((_STEPS, 3)), reads), 0, [4])
    require(
        len(reads) <= _STEPS,
        f"A run of {_STEPS} steps, resumed once, read {len(reads)} batches.",
        advice="After a million steps, reading them all again would take too long. Set the iterator's state.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        This class fits a linear model to the batches of a Grain dataset, but its checkpoint holds only the
        weights. Fix `get_state` and `set_state`, and leave what `__init__` and `step` do as it is. The state
        must be a pytree of arrays (keys too), numbers or strings, so that it could be written to disk.

        The check takes seven steps. After each number of steps in `kills`, it takes the state, makes a new
        `LineFitter` with the same arguments, and sets that one's state. The losses, and `average` at the end,
        must be those of an unbroken run.
    """,
    hints=[
        "Go through `step` line by line. Which attributes does it change?",
        "One of them changes without an assignment. Another never affects the loss, but is a result of the "
        "run.",
        "Save `w`, `velocity`, `average`, `count`, `key` and `self.batches.get_state()`, and put each back.",
    ],
    values=[
        Values(
            _cases,
            _fit,
            call=lambda answer, xs, ys, seed, kills: _run(answer, _dataset(xs, ys, []), seed, kills),
            shown="outcome(LineFitter)",
            jit=False,
            think="Whatever `step` changes must be saved by `get_state`, and put back by `set_state`.",
            mistakes=[_losing(lost) for n in range(1, 6) for lost in itertools.combinations(_PARTS, n)],
        )
    ],
    techniques=[Technique("Resuming does not read the earlier batches again.", _reads_nothing_twice)],
)
