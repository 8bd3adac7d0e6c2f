from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Mistake,
    Raised,
    Technique,
    Values,
    constant_size,
    ints,
    require,
)

Step = Callable[[Any, Any], tuple[Any, Any]]


def _adding(state: Any, token: Any) -> tuple[Any, Any]:
    """A model with 11 tokens, which never chooses token 10."""
    return -50.0 - (np.arange(11) - (token + state) % 10) ** 2, state + 1


def _tiring(state: Any, token: Any) -> tuple[Any, Any]:
    """A model that likes a token less each time that it reads it. The fractions rule out ties."""
    seen = state["seen"] + (np.arange(6) == token)
    return state["table"][token] - 3 * seen + np.arange(6) / 16, {**state, "seen": seen}


def _greedy(step: Step, state: Any, token: int, end: int, limit: int) -> list[int]:
    written = []
    for _ in range(limit):
        logits, state = step(state, token)
        if (token := int(np.argmax(logits))) == end:
            break
        written.append(token)
    return written


def _decoded(step: Step, state: Any, token: int, end: int, limit: int) -> tuple[np.ndarray, int]:
    written = _greedy(step, state, token, end, limit)
    return np.array(written + [end] * (limit - len(written))), len(written)


def _with_the_first_state(step: Step, state: Any, *rest: int) -> tuple[np.ndarray, int]:
    return _decoded(lambda _, token: step(state, token), state, *rest)


def _counting_the_end(*args: Any) -> tuple[np.ndarray, int]:
    tokens, count = _decoded(*args)
    return tokens, min(count + 1, len(tokens))


def _filled_with_zeros(*args: Any) -> tuple[np.ndarray, int]:
    tokens, count = _decoded(*args)
    return np.where(np.arange(len(tokens)) <= count, tokens, 0), count


def _decoding_cases(rng: np.random.Generator) -> Iterator[Case]:
    def adding(token: int, end: int, limit: int = 6, think: str = "") -> Case:
        step = Arg(_adding, _adding, "a model that favours (token + state) % 10, and adds 1 to its state")
        return Case(
            step=step, state=np.int64(1), token=np.int64(token), end=np.int64(end), limit=limit, think=think
        )

    yield adding(2, 8)
    yield adding(2, 10, think="Here `end` never comes, so all `limit` tokens are written and counted.")
    yield adding(2, 3, think="Here the very first choice is `end`, so the count is 0.")
    yield adding(5, 5, think="Here the given `token` is `end`. Only a token that you choose ends the text.")
    yield adding(4, 0, think="Here `end` is token 0.")
    yield adding(9, 9, think="Here token 0 is chosen, and it is a token like any other.")
    yield adding(0, 1, limit=1)
    yield adding(0, 10, limit=1)
    step = Arg(_tiring, _tiring, "a model whose state is a dict of arrays")
    state = {"seen": np.zeros(6), "table": rng.integers(0, 9, (6, 6)).astype(float)}
    endless = _greedy(_tiring, state, 1, -1, 6)
    yield Case(step=step, state=state, token=np.int64(1), end=np.int64(endless[-1]), limit=6)
    yield adding(int(rng.integers(10)), 10, limit=300)


def _stops_early(answer: Any, _: np.random.Generator) -> None:
    runs: list[None] = []

    def step(state: Any, token: Any) -> tuple[Any, Any]:
        jax.debug.callback(lambda: runs.append(None))
        return _adding(state, token)

    compiled = jax.jit(lambda state, token, end: answer(step, state, token, end, 12))
    for end, needed in ((8, 3), (3, 1), (10, 12)):  # From token 2, the model chooses 3, 5, 8 and so on.
        runs.clear()
        jax.block_until_ready(compiled(1, 2, end))
        jax.effects_barrier()
        require(
            len(runs) <= needed,
            f"The values are right, but the compiled program ran `step` {len(runs)} times, where {needed} "
            "would do.",
            advice="Each run reads all the weights. Call `step` once for each choice. Use a loop that "
            "can stop early, such as `jax.lax.while_loop`. `jnp.where` only discards a result after "
            "computing it.",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `generate` goes on working after the text has ended. Write a greedy loop that stops. Your model is
        `step(state, token)`, which reads one token, a scalar, and returns `(logits, new_state)`. The state is
        any pytree, such as a cache. Begin with the given `state` and `token`, and feed each choice back in,
        until you choose the token `end` or have made `limit` choices. `limit` is at least 1. Return
        `(tokens, count)`. `count` is the number of tokens that you chose, not counting `end`. `tokens` has
        shape (limit,), and holds those tokens, followed by `end` in every remaining place.
    """,
    hints=[
        "Which of JAX's loops can stop when the data says so? It cannot stack its outputs, so where will "
        "the tokens go?",
        "Carry the state, the latest token, an array that starts full of `end`, the count, and whether "
        "the text has ended. The given `token` may itself be `end`.",
        "Go on while `~ended & (count < limit)`. Each time, call `step`, take the `argmax`, write it with "
        "`.at[count].set`, and add 1 to the count unless it is `end`.",
    ],
    values=[
        Values(
            _decoding_cases,
            _decoded,
            static=["step", "limit"],
            think="`tokens` starts with the first token that you choose, and `count` leaves out `end`.",
            mistakes=[
                Mistake(
                    _with_the_first_state,
                    "Every step got the first state. Pass on the new state that `step` returns.",
                ),
                Mistake(_counting_the_end, "The tokens are right, but your count includes `end`."),
                Mistake(
                    _filled_with_zeros,
                    "The places after `end` hold 0, which is a token. Start with an array full of `end`.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("TracerBoolConversionError"): "The tokens are traced, so Python's `while`, `if`, "
        "`and` and `not` cannot look at them. Use `jax.lax.while_loop`, `&` and `~`.",
        Raised.matching("carry input and carry output"): "The carry must keep its structure, shapes and "
        "dtypes. Make the array of tokens at its full size, of integers, before the loop starts.",
    },
    techniques=[
        constant_size(
            "tokens that `limit` allows",
            lambda limit: [ints(limit), ints(), ints(), ints()],
            call=lambda answer, room, state, token, end: answer(_adding, state, token, end, len(room)),
        ),
        Technique("`step` runs once for each choice, and never after `end` is chosen.", _stops_early),
    ],
)
