from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, constant_size, floats, hard


def _softmax(logits: np.ndarray) -> np.ndarray:
    shares = np.exp(logits - logits.max())
    return shares / shares.sum()


def _nucleus(logits: np.ndarray, p: float) -> np.ndarray:
    """The probabilities of the tokens that are kept, before they are scaled up."""
    shares, kept = _softmax(logits), np.zeros(len(logits))
    for token in np.argsort(-logits):
        kept[token] = shares[token]
        if kept.sum() >= p:
            break
    return kept


def _scaled(shares: np.ndarray) -> np.ndarray:
    return shares / shares.sum() if shares.any() else shares


def _keeping(rng: np.random.Generator, vocabulary: int, count: int, spread: float, way: float = 0.5) -> Case:
    """Logits that all differ, and a `p` that lies this fraction of the way through token number `count`."""
    logits = spread * (rng.permutation(vocabulary) + rng.uniform(0, 0.5, vocabulary)) / vocabulary - 1
    shares = np.sort(_softmax(logits))[::-1]
    return Case(logits=logits, p=shares[: count - 1].sum() + way * shares[count - 1])


def _nucleus_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (small := Case(logits=np.log([0.15, 0.05, 0.5, 0.1, 0.2]), p=np.float64(0.8)))
    alone = "Here the likeliest token has a probability of more than `p` by itself, so only it is kept."
    yield from (hard.vary(small, {"p": np.float64(p)}, alone) for p in (0.3, 1e-9))
    yield from (_keeping(rng, 5, count, 3, way) for count in (2, 4, 5) for way in (0.01, 0.99))
    drawn = _keeping(rng, 5, 3, 3)
    far = "Here the logits are far from 0, as GPT-2's are. Their exponentials do not fit in float32."
    yield from (hard.vary(drawn, {"logits": drawn.args["logits"] + shift}, far) for shift in (-120, 120))
    yield hard.vary(
        drawn,
        {"logits": drawn.args["logits"] * 2.0**20},
        "Here the logits lie far apart, so the likeliest token has all the probability.",
    )
    yield _keeping(rng, 300, 270, 1)


def _whole_cases(rng: np.random.Generator) -> Iterator[Case]:
    """These stand apart, since rounding decides what a mistake gives here. About a fifth fall short of 1."""
    for logits in [
        *np.sin(np.arange(150.0)).reshape(30, 5),
        *(_keeping(rng, 300, 2, 2).args["logits"] for _ in range(3)),
    ]:
        yield Case(logits=logits, p=np.float64(1))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A fixed k is too many when the model is sure, and too few when it is not. *Top-p sampling* takes the
        tokens from the likeliest down, and stops as soon as their probabilities add up to at least `p`.
        Return the probabilities that it would draw with, of shape (vocabulary,) and in the order of `logits`.
        The tokens that are kept share a total of 1, in their old proportions, and the others get 0. Any two
        logits differ by at least 0.001. `p` is traced, above 0 and at most 1. Unless it is 1, it is never
        within rounding error of one of the running sums.
    """,
    hints=[
        "The number of tokens to keep depends on the data, so make a mask. Take the probabilities 0.5, 0.2, "
        "0.15, 0.1 and 0.05, with p = 0.8. Which are kept?",
        "Sort from the likeliest down, and take running sums with `jnp.cumsum`. Keep a token if the sum of "
        "those *before* it is still below `p`.",
        "Find the smallest logit that is kept. Then `logits >= smallest` is the mask in the original order, "
        "and `jax.nn.softmax` takes it as `where=`.",
    ],
    values=[
        Values(
            _nucleus_cases,
            lambda logits, p: _scaled(_nucleus(logits, p)),
            think="Keep the fewest tokens whose probabilities reach `p`, and divide by their total.",
            mistakes=[
                Mistake(
                    _nucleus,
                    "Those are the right tokens, but their probabilities no longer add up to 1. Divide by "
                    "their total.",
                ),
                Mistake(
                    lambda logits, p: np.sort(_scaled(_nucleus(logits, p)))[::-1],
                    "Those are the right probabilities, but they are still sorted. Entry i must belong to "
                    "token i.",
                ),
                Mistake(
                    lambda logits, p: _scaled(
                        np.where(_softmax(logits) @ (logits[:, None] >= logits) <= p, _softmax(logits), 0)
                    ),
                    "That stops one token early, so the total is below `p`. The token that takes the total "
                    "past `p` is kept too.",
                ),
            ],
        ),
        Values(
            _whole_cases,
            lambda logits, p: _softmax(logits),
            think="Here `p` is 1, so every token is kept, even if rounding leaves the last sum just below 1.",
        ),
    ],
    advice={
        Raised.matching(
            "IndexError.*static|Concretization|NonConcreteBooleanIndex|Tracer(Bool|Integer)Conversion"
        ): "How many tokens are kept depends on the data, so it cannot set a shape or end a Python loop. "
        "Keep the whole vocabulary, and use a mask."
    },
    techniques=[constant_size("tokens", lambda n: [floats(n), floats()])],
)
