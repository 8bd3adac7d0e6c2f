from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, no_loop

from ..shared import extreme_scores, softmax


def _attend(
    queries: np.ndarray, keys: np.ndarray, values: np.ndarray, visible: np.ndarray, scaled: bool = True
) -> np.ndarray:
    result = np.zeros(values.shape)
    for i, seen in enumerate(visible):
        if seen.any():
            scores = keys[seen] @ queries[i]
            result[i] = softmax(scores / np.sqrt(keys.shape[1]) if scaled else scores) @ values[seen]
    return result


def _visible(real: np.ndarray) -> np.ndarray:
    return np.tril(np.outer(real, real))


def _gradients(queries: np.ndarray, keys: np.ndarray, values: np.ndarray, real: np.ndarray) -> Any:
    for_queries, for_keys, for_values = (np.zeros(each.shape) for each in (queries, keys, values))
    scale = keys.shape[1] ** -0.5
    for i in np.flatnonzero(real):
        seen = _visible(real)[i]
        weights, totals = softmax(keys[seen] @ queries[i] * scale), values[seen].sum(axis=1)
        for_scores = weights * (totals - weights @ totals) * scale
        for_queries[i] = for_scores @ keys[seen]
        for_keys[seen] += np.outer(for_scores, queries[i])
        for_values[seen] += weights[:, None]
    return for_queries, for_keys, for_values


def _differentiate(answer: Any, queries: Any, keys: Any, values: Any, real: Any) -> Any:
    return jax.grad(lambda *arrays: answer(*arrays, real).sum(), argnums=(0, 1, 2))(queries, keys, values)


def _draw(rng: np.random.Generator, real: Any, size: int = 4) -> Case:
    queries, keys, values = rng.normal(size=(3, len(real), size))
    return Case(queries=queries, keys=keys, values=values, real=np.array(real, bool))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _draw(rng, [0, 1, 1, 0, 1]))
    yield (full := _draw(rng, [1, 1, 1, 1, 1]))
    yield _draw(rng, [1, 1, 1, 0, 0])
    yield hard.vary(drawn, {"real": np.zeros(5, bool)}, "Here every position is padding.")
    yield _draw(rng, rng.permutation(19) > 3, size=3)
    for name in ("queries", "keys", "values"):
        yield from hard.masked(drawn, name, ~drawn.args["real"][:, None], values=(np.nan, np.inf, 1e30))
    yield from hard.zeros(full, "queries", "values")
    yield from hard.scales(drawn, "values", power=1)
    yield from extreme_scores(hard.vary(drawn, {"values": rng.uniform(1, 2, (5, 4))}), rng)


def _gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _draw(rng, [0, 1, 1, 0, 1]))
    for name in ("queries", "keys", "values"):
        spoilt = np.where(drawn.args["real"][:, None], drawn.args[name], np.nan)
        think = f"Here the padding of `{name}` is NaN. Replace it before it is multiplied by anything."
        yield hard.vary(drawn, {name: spoilt}, think)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write causal, scaled dot-product attention for one head. `queries`, `keys` and `values` have shape (t,
        d), and so has the result. `real`, of shape (t,), is `False` where a position is padding, which can be
        anywhere. A real position attends to itself and to the real positions before it. The result for
        padding is 0. In all three arrays, the padding's rows can hold anything, even NaN or infinity. The
        real positions' scores lie between −200 and 200.
    """,
    hints=[
        "A mask gives the padding a weight of 0. What is 0 × NaN?",
        "Replace the padding of all three arrays by 0 before you use them. That also keeps NaN out of the "
        "gradient, as in chapter 4.",
        "The mask is `jnp.tri(t, dtype=bool) & real[:, None] & real[None, :]`. `jax.nn.softmax(scores, "
        "where=mask)` gives zeros in its empty rows.",
    ],
    values=[
        Values(
            _cases,
            lambda queries, keys, values, real: _attend(queries, keys, values, _visible(real)),
            think="Query i sees key j if j ≤ i and both are real. So the padding sees no key, and its "
            "rows must be 0. That is neither a mean of the values, nor the NaN that comes from a "
            "softmax of nothing but −∞.",
            mistakes=[
                Mistake(
                    lambda q, k, v, real: _attend(q, k, v, np.outer(real, real)),
                    "Your positions also see the real positions after them. Add the causal mask.",
                ),
                Mistake(
                    lambda q, k, v, real: _attend(q, k, v, np.tri(len(real), dtype=bool) & real),
                    "The real positions are right, but the padding attends to them too. Its result must be "
                    "0.",
                ),
                Mistake(
                    lambda q, k, v, real: _attend(q, k, v, np.tri(len(real), dtype=bool) & real[:, None]),
                    "You masked the padding's queries, but not its keys. The keys are the mask's last axis.",
                ),
                Mistake(
                    lambda q, k, v, real: _attend(q, k, v, _visible(real), scaled=False),
                    "These scores were not scaled. Divide them by √d before the softmax.",
                ),
            ],
        ),
        Values(
            _gradient_cases,
            _gradients,
            call=_differentiate,
            shown="grad of padded_attention(...).sum()",
            rule="Its gradients with respect to the three arrays must be right too: 0 for the padding.",
            think="The padding plays no part, so its gradient is 0. A NaN that `jnp.where` removes from a "
            "result can still reach the gradient.",
        ),
    ],
    advice={
        Raised.matching("NonConcreteBooleanIndexError"): "The number of real positions depends on the "
        "data. Keep all t rows, and use a mask."
    },
    techniques=[
        no_loop("positions", lambda t: [*[floats(t, 4)] * 3, jax.ShapeDtypeStruct((t,), bool)]),
    ],
)
