from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _variance_cases(rng: np.random.Generator) -> Iterator[Case]:
    images = np.array([[[0.0, 1.0]], [[2.0, 0.0]], [[4.0, 1.0]], [[2.0, 3.0]], [[2.0, 6.0]]])
    yield Case(images=images, labels=np.array([0, 1, 0, 1, 1]), count=2)
    yield (drawn := Case(images=rng.normal(size=images.shape), labels=np.array([1, 0, 0, 1, 0]), count=2))
    mostly_the_last = np.minimum(rng.permutation(300) // 3, 11)
    yield Case(images=rng.uniform(size=(300, 4, 5)), labels=mostly_the_last, count=12)
    alone = "Only one picture has the label 0, so it is its own mean, and its variances are 0."
    yield hard.vary(drawn, {"labels": np.array([1, 1, 0, 1, 1])}, alone)
    yield from hard.offset(drawn, "images", by=4000, gain=0.25)
    apart = {"images": images + 20_000 * drawn.args["labels"][:, None, None]}
    think = "Here the pictures with one label are close together, and far from those with the other."
    yield hard.vary(drawn, apart, think, slack=0.01)
    yield from hard.ties(drawn, "images")
    yield from hard.zeros(drawn, "images")
    yield from hard.scales(drawn, "images", power=2)


def _by_label(statistic: Any) -> Any:
    return lambda images, labels, count: np.array([statistic(images[labels == c]) for c in range(count)])


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Where do people's sevens differ? `images` has shape (n, h, w). `labels`, of shape (n,), run from 0 to
        `count` − 1; each occurs at least once. For each label, return the variance of each pixel over the
        pictures with that label: the mean squared difference from their mean. The result has shape
        (count, h, w).
    """,
    hints=[
        "A variance is a mean of something. Of what, and over which pictures?",
        "If `means` has shape (count, h, w), then `means[labels]` gives each picture its own label's mean.",
        "Average `(images - means[labels]) ** 2` by label, with `segment_sum`, as you averaged the pictures.",
    ],
    values=[
        Values(
            _variance_cases,
            _by_label(lambda group: group.var(axis=0)),
            static=["count"],
            think="Entry c is `images[labels == c].var(axis=0)`, as NumPy would write it.",
            mistakes=[
                Mistake(
                    _by_label(lambda group: len(group) * group.var(axis=0)),
                    "These are sums of squares. Divide each by the number of pictures with that label.",
                ),
                Mistake(
                    _by_label(lambda group: group.std(axis=0)),
                    "These are standard deviations. A variance has no square root.",
                ),
                Mistake(
                    _by_label(lambda group: len(group) * group.var(axis=0) / (len(group) - 1)),
                    "These sums of squares are divided by one less than the number of pictures. Here, divide "
                    "by the number itself.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(r"(?s)ConcretizationTypeError.*segment_sum\(\) `num_segments`"): "Under `jit`, the "
        "labels' values cannot decide a shape. Give `num_segments=count` to `segment_sum`.",
        Raised.matching(r"(?s)ConcretizationTypeError.*of jnp\.bincount"): "Under `jit`, the labels' values "
        "cannot decide a shape. Give `length=count` to `jnp.bincount`.",
    },
    techniques=[
        no_loop("pictures", lambda n: [floats(n, 2, 3), ints(n)], call=lambda f, x, y: f(x, y, 3)),
        no_loop(
            "labels",
            lambda count: [floats(count, 2, 3), ints(count)],
            call=lambda f, x, y: f(x, y, len(y)),
            think="`segment_sum` handles every label at once.",
        ),
    ],
)
