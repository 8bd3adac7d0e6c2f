from collections.abc import Iterable, Iterator

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Raised,
    Values,
    constant_size,
    floats,
    hard,
    ints,
    no_large_intermediate,
)


def _penalised(logits: np.ndarray, tokens: Iterable[int], penalty: float) -> np.ndarray:
    for token in tokens:
        if -len(logits) <= token < len(logits):
            logits[token] = logits[token] / penalty if logits[token] > 0 else logits[token] * penalty
    return logits


def _repeat_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(text: list[int], length: int, think: str = "") -> Case:
        logits, penalty = np.array([6.0, 4, -3, 8, -1, 2]), np.float64(2)
        return Case(logits=logits, text=np.array(text), length=np.int64(length), penalty=penalty, think=think)

    yield case([1, 2, 1, 0, 0], 3)
    yield case([5, 0, 2, 2, 4], 5)
    yield case([1, 2, 3, 4, 5], 0, "Here the text is empty, so nothing is penalised.")
    both = "Here a token is in the text and in the padding too. It has appeared, so it is penalised."
    yield case([0, 3, 0, 0, 3], 2, both)
    outside = "Here the padding is no token of the vocabulary. As an index, −1 means the last entry."
    yield from (case([1, 2, fill, fill, fill], 2, outside) for fill in (-1, 99))
    drawn = Case(
        logits=rng.normal(size=6), text=rng.permutation(6)[:5], length=np.int64(3), penalty=np.float64(1.3)
    )
    yield drawn
    yield from hard.negatives(drawn, "logits")
    yield from hard.zeros(drawn, "logits")
    yield from hard.scales(drawn, "logits", power=1)
    yield from (hard.vary(drawn, {"penalty": np.float64(penalty)}) for penalty in (1, 1000))
    text = np.concatenate([np.full(256, 299), rng.permutation(299)[:44]])
    long = Case(logits=rng.normal(size=300), text=text, length=np.int64(290), penalty=np.float64(1.5))
    yield hard.vary(long, {}, "Here the text is long, and one token appears 256 times.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A *repetition penalty* lowers the logit of each token that is already in the text. If that logit is
        positive, it is divided by `penalty`, which is at least 1. If it is negative, it is multiplied by
        `penalty`. This happens once, however often the token has appeared. Return the new `logits`, of shape
        (vocabulary,). `text` has shape (slots,), and its first `length` entries are real. The rest is
        padding, which may hold any integers. `length` is traced, and may be 0.
    """,
    hints=[
        "Find out, for each token of the vocabulary, whether it has appeared. What shape has that mask?",
        "Start from zeros, and update them with `.at[text]`. The padding must change nothing, even where it "
        "repeats a real token.",
        "`jnp.zeros(len(logits)).at[text].add(jnp.arange(len(text)) < length)` counts each token. Where the "
        "count is above 0, choose the penalised logit with `jnp.where`.",
    ],
    values=[
        Values(
            _repeat_cases,
            lambda logits, text, length, penalty: _penalised(logits, set(text[:length]), penalty),
            think="Each token in `text[:length]` is penalised once, and every other logit stays as it is. "
            'An index of −1 means the last token, even with `mode="drop"`.',
            mistakes=[
                Mistake(
                    lambda logits, text, length, penalty: np.where(
                        np.isin(np.arange(len(logits)), text[:length]), logits / penalty, logits
                    ),
                    "You divided a negative logit, which makes its token more likely. Multiply those.",
                ),
                Mistake(
                    lambda logits, text, length, penalty: _penalised(logits, text[:length], penalty),
                    "A token that appears twice was penalised twice. Ask only whether it has appeared.",
                ),
                Mistake(
                    lambda logits, text, length, penalty: _penalised(logits, set(text), penalty),
                    "The padding's tokens were penalised too. Only the first `length` entries count.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("IndexError.*static|ConcretizationTypeError|NonConcreteBooleanIndexError"): "Neither "
        "`length` nor the tokens in the text can set a shape under `jit`. Keep all the slots, and use a mask."
    },
    techniques=[
        constant_size("slots", lambda n: [floats(7), ints(n), ints(), floats()]),
        no_large_intermediate(
            "a table of every slot against every token of the vocabulary",
            lambda: [floats(5003), ints(1009), ints(), floats()],
            elements=5003 * 1009,
            think="For GPT-2 that can be 50 million entries. `jnp.isin` and `one_hot` build it too. "
            "Use the text as indices, with `.at[text]`.",
        ),
    ],
)
