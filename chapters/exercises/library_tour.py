"""Exercises for the tour of the library."""

from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Mistake,
    Solution,
    Technique,
    Values,
    constant_size,
    floats,
    ints,
    no_loop,
    require,
)

Rng = np.random.Generator


def _variance_cases(rng: Rng) -> Iterator[Case]:
    images = np.array([[[0.0, 1.0]], [[2.0, 0.0]], [[4.0, 1.0]], [[2.0, 3.0]], [[2.0, 6.0]]])
    yield Case(images=images, labels=np.array([0, 1, 0, 1, 1]), count=2)
    yield Case(images=rng.uniform(size=(7, 3, 3)), labels=np.array([2, 0, 2, 1, 2, 0, 2]), count=3)
    yield Case(images=rng.uniform(size=(40, 4, 5)), labels=rng.permutation(40) % 12, count=12)


def _by_label(statistic: Any) -> Any:
    return lambda images, labels, count: np.array([statistic(images[labels == c]) for c in range(count)])


pixel_variances = Exercise(
    "pixel_variances",
    level=1,
    task="""
        Where do people's sevens differ? `images` has shape (n, h, w), and `labels`, of shape (n,), run
        from 0 to `count` − 1; each occurs at least once. For each label, return the variance of each
        pixel over the pictures with that label: the mean squared difference from their mean. The
        result has shape (count, h, w).
    """,
    starter="""
        def pixel_variances(images, labels, count):
            ...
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
                    "You divided by one less than the number of pictures. Here, divide by the number itself.",
                ),
            ],
        )
    ],
    advice={
        "ConcretizationTypeError": "Under `jit`, the labels' values cannot decide a shape. Give "
        "`num_segments=count` to `segment_sum`, and `length=count` to `bincount`."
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
    solution=Solution(
        code="""
            def pixel_variances(images, labels, count):
                sizes = jnp.bincount(labels, length=count)[:, None, None]
                means = jax.ops.segment_sum(images, labels, count) / sizes
                return jax.ops.segment_sum((images - means[labels]) ** 2, labels, count) / sizes
        """,
        why="`segment_sum` goes from pictures to labels, and indexing by `labels` goes back again.",
        other_way="""
            def pixel_variances(images, labels, count):
                def for_one(label):
                    return jnp.var(images, axis=0, where=(labels == label)[:, None, None])

                return jax.vmap(for_one)(jnp.arange(count))
        """,
        contrast="Mask the pictures of one label, and map over the labels. It does `count` times the work.",
    ),
)


def _on_shortlist(scores: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return np.array([label in np.argsort(-row)[:k] for row, label in zip(scores, labels, strict=True)])


def _shortlist_cases(rng: Rng) -> Iterator[Case]:
    scores = np.array([[9.0, 5.0, 1.0], [2.0, 7.0, 4.0], [3.0, 6.0, 8.0], [1.0, 9.0, 5.0]])
    yield Case(scores=scores, labels=np.array([0, 2, 0, 1]), k=2)
    for n, classes, k in [(31, 4, 1), (53, 7, 3), (3, 3, 3)]:
        ranks = rng.permuted(np.tile(np.arange(classes), (n, 1)), axis=1)  # So that no row has a tie.
        scores = -ranks - rng.uniform(1, 1.9, (n, classes))
        yield Case(scores=scores, labels=rng.integers(classes, size=n), k=k)


shortlist_accuracy = Exercise(
    "shortlist_accuracy",
    level=1,
    task="""
        A clerk can settle a doubtful digit quickly if the right one is on a shortlist. `scores` has shape
        (n, classes), with no ties in a row, and `labels` has shape (n,). Return the fraction of rows whose
        label is among their `k` highest-scoring classes, where 1 ≤ k ≤ classes.
    """,
    starter="""
        def shortlist_accuracy(scores, labels, k):
            ...
    """,
    hints=[
        "`lax.top_k` returns two arrays. Which of them can you compare with a label?",
        "The indices have shape (n, k). Give `labels` a second axis, so that it broadcasts against them.",
        "A row is a hit if `any` of its k comparisons is true. Take the mean of the hits.",
    ],
    values=[
        Values(
            _shortlist_cases,
            lambda scores, labels, k: _on_shortlist(scores, labels, k).mean(),
            static=["k"],
            think="Row i is a hit if fewer than k of its scores exceed `scores[i, labels[i]]`. "
            "Return hits / n.",
            mistakes=[
                Mistake(
                    lambda scores, labels, k: _on_shortlist(scores, labels, k).sum(),
                    "This is the number of hits. Return their fraction of the rows.",
                ),
                Mistake(
                    lambda scores, labels, k: _on_shortlist(scores, labels, k).mean() / k,
                    "This is the right answer divided by k. Did you average over all n × k comparisons? "
                    "Reduce each row to one hit or miss first.",
                ),
            ],
        )
    ],
    techniques=[no_loop("rows", lambda n: [floats(n, 5), ints(n)], call=lambda f, x, y: f(x, y, 2))],
    solution=Solution(
        code="""
            def shortlist_accuracy(scores, labels, k):
                _, shortlists = jax.lax.top_k(scores, k)
                return (shortlists == labels[:, None]).any(axis=1).mean()
        """,
        why="`top_k` works along the last axis, so it makes every row's shortlist at once.",
        other_way="""
            def shortlist_accuracy(scores, labels, k):
                own = jnp.take_along_axis(scores, labels[:, None], axis=1)
                return ((scores > own).sum(axis=1) < k).mean()
        """,
        contrast="Count the classes that beat the right one. No shape depends on `k`, so it could be traced.",
    ),
)


def _moved(image: np.ndarray, offset: np.ndarray) -> np.ndarray:
    # Each pixel's ink is shared among the pixels that lie less than 1 from where it lands.
    down, right = (
        np.maximum(1 - np.abs(np.arange(n)[:, None] - np.arange(n) - by), 0)
        for n, by in zip(image.shape, offset, strict=True)
    )
    return down @ image @ right.T


def _to_middle(image: np.ndarray) -> np.ndarray:
    centre = (np.indices(image.shape) * image).sum(axis=(1, 2)) / (image.sum() or 1)
    return (np.array(image.shape) - 1) / 2 - centre


def _centre_cases(rng: Rng) -> Iterator[Case]:
    dot = np.zeros((3, 5))
    dot[1, 1] = 4
    yield Case(image=dot)
    yield Case(image=rng.uniform(size=(4, 6)) * np.linspace(1, 0, 6) * np.linspace(0.1, 1, 4)[:, None])
    yield Case(
        image=rng.uniform(size=(8, 8)) ** 4 / 100,
        think="This picture is faint: its ink adds up to less than 1. Divide by the true total unless that "
        "is 0.",
    )
    yield Case(image=np.zeros((2, 3)), think="This picture is blank, so its centre of ink is 0 / 0.")


centre_ink = Exercise(
    "centre_ink",
    level=2,
    task="""
        Undo the scanner's slip. The *centre of ink* of an `image` of shape (h, w) is its mean row and mean
        column, with each pixel weighted by its ink, which is never negative. Shift the picture by the
        offset that leads from there to the middle, ((h − 1) / 2, (w − 1) / 2). Shift as `shift` does, which
        you may call: linearly, with blank paper outside. (It is `shift_image` in
        `jaxbook.chapters.library_tour`.) A blank picture stays blank.
    """,
    starter="""
        def centre_ink(image):
            ...
    """,
    hints=[
        "If all the ink is in row 1 of 5, how far down must the picture move?",
        "With `rows, columns = jnp.indices(image.shape)`, the mean row is "
        "`(rows * image).sum() / image.sum()`.",
        "The offset is the middle minus the centre of ink. If there is no ink, divide by 1 instead of 0.",
    ],
    values=[
        Values(
            _centre_cases,
            lambda image: _moved(image, _to_middle(image)),
            think="The offset (down, right) is the middle minus the centre of ink. Pixel [r, c] of the "
            "result is read from the place (r − down, c − right).",
            mistakes=[
                Mistake(
                    lambda image: _moved(image, -_to_middle(image)),
                    "The ink moved away from the middle. Check the sign of the offset.",
                ),
                Mistake(
                    lambda image: _moved(image, _to_middle(image)[::-1]),
                    "The two parts of the offset are swapped. The first is down, and the second is right.",
                ),
                Mistake(
                    lambda image: _moved(image, _to_middle(image) + 0.5),
                    "You are half a pixel out. The middle of rows 0, 1 and 2 is 1, which is (h − 1) / 2.",
                ),
                Mistake(
                    lambda image: _moved(image, _to_middle(image).round()),
                    "You moved it by whole pixels. Keep the fraction, and interpolate with `order=1`.",
                ),
            ],
        )
    ],
    techniques=[no_loop("pixels", lambda n: [floats(n, n)])],
    solution=Solution(
        code="""
            from jaxbook.chapters.library_tour import shift_image


            def centre_ink(image):
                ink = image.sum()
                moments = (jnp.indices(image.shape) * image).sum(axis=(1, 2))
                middle = (jnp.array(image.shape) - 1) / 2
                return shift_image(image, middle - moments / jnp.where(ink > 0, ink, 1))
        """,
        why="""
            Moving a picture moves its centre of ink by the same offset, unless ink falls off the edge.
            Any finite offset leaves a blank picture blank, so it is enough to avoid dividing by 0.
        """,
        other_way="""
            def centre_ink(image):
                def mover(profile):
                    places = jnp.arange(len(profile))
                    offset = places.mean() - jnp.nan_to_num(places @ profile / profile.sum())
                    return jax.nn.relu(1 - jnp.abs(places[:, None] - places - offset))

                return mover(image.sum(axis=1)) @ image @ mover(image.sum(axis=0)).T
        """,
        contrast="A shift is linear, so it is one matrix for the rows and one for the columns.",
    ),
)


def _log_probabilities(logits: np.ndarray) -> np.ndarray:
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def _smoothed(logits: np.ndarray, labels: np.ndarray, doubt: float, spared: int = 0) -> Any:
    classes = logits.shape[1]
    right = np.eye(classes)[labels]
    targets = (1 - doubt) * right + doubt * (1 - spared * right) / (classes - spared)
    return -(targets * _log_probabilities(logits)).sum(axis=1).mean()


def _smoothed_cases(rng: Rng) -> Iterator[Case]:
    yield Case(logits=np.array([[2.0, 0.0, -1.0], [0.0, 1.0, 3.0]]), labels=np.array([0, 1]), doubt=0.3)
    yield Case(logits=rng.normal(size=(4, 4)), labels=np.array([3, 0, 0, 2]), doubt=0.0)
    yield Case(logits=3 * rng.normal(size=(9, 12)), labels=rng.integers(12, size=9), doubt=0.8)
    yield Case(
        logits=np.array([[1000.0, 0.0, -1000.0], [-990.0, -1000.0, -995.0]]),
        labels=np.array([1, 0]),
        doubt=0.1,
        think="With logits like these, `exp` overflows and probabilities round to 0. Stay with logarithms.",
    )


smoothed_loss = Exercise(
    "smoothed_loss",
    level=2,
    task="""
        Some labels are wrong, so it can pay not to trust them fully. Replace each one-hot target by one that
        gives 1 − `doubt` to the label, and then shares `doubt` equally among *all* the classes, the label
        included. A row's loss is −Σ target × log(probability), where the probabilities are the softmax of
        its logits. Return the mean loss. `logits` has shape (n, classes) and may reach ±1000.
    """,
    starter="""
        def smoothed_loss(logits, labels, doubt):
            ...
    """,
    hints=[
        "With 4 classes, label 0 and a doubt of 0.2, what is the target? Does it add up to 1?",
        "The targets are `(1 - doubt) * one_hot + doubt / classes`. Take `classes` from the logits' shape.",
        "Multiply the targets by `jax.nn.log_softmax(logits)`, sum each row, negate, and take the mean.",
    ],
    values=[
        Values(
            _smoothed_cases,
            _smoothed,
            think="The label's target is 1 − doubt + doubt / classes, and every other is doubt / classes. "
            "Sum −target × log(probability) over the classes, and average over the rows.",
            mistakes=[
                Mistake(
                    lambda logits, labels, doubt: _smoothed(logits, labels, doubt, spared=1),
                    "You shared the doubt among the other classes only. The label gets a share too.",
                ),
                Mistake(
                    lambda logits, labels, doubt: _smoothed(logits, labels, doubt) / logits.shape[1],
                    "You averaged over the classes. Sum over the classes, and average only over the rows.",
                ),
                Mistake(
                    lambda logits, labels, doubt: _smoothed(logits, labels, doubt) * len(logits),
                    "This is the sum of the rows' losses. Return their mean.",
                ),
                Mistake(
                    lambda logits, labels, doubt: -_smoothed(logits, labels, doubt),
                    "The sign is wrong. Log-probabilities are negative, and the loss is positive.",
                ),
            ],
        )
    ],
    advice={
        "incompatible shapes": "There need not be ten classes. Take their number from the logits' shape."
    },
    techniques=[no_loop("rows", lambda n: [floats(n, 5), ints(n), floats()])],
    solution=Solution(
        code="""
            def smoothed_loss(logits, labels, doubt):
                classes = logits.shape[1]
                targets = (1 - doubt) * jax.nn.one_hot(labels, classes) + doubt / classes
                return -(targets * jax.nn.log_softmax(logits)).sum(axis=1).mean()
        """,
        why="""
            This is called *label smoothing*. Every class now has some weight, so even a tiny probability
            must have a finite logarithm, and `log_softmax` gives it one.
        """,
        other_way="""
            def smoothed_loss(logits, labels, doubt):
                own = jnp.take_along_axis(logits, labels[:, None], axis=1)[:, 0]
                expected = (1 - doubt) * own + doubt * logits.mean(axis=1)
                return (jax.nn.logsumexp(logits, axis=1) - expected).mean()
        """,
        contrast="The targets sum to 1, so the `logsumexp` comes out of the sum, and no target is built.",
    ),
)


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


def _optimiser_cases(rng: Rng) -> Iterator[Case]:
    yield _momentum_case(np.array([0.0, 5.0]), 2, rate=0.5, mass=0.25)
    nested = {"W": rng.normal(size=(2, 2)), "b": rng.normal(size=2)}
    yield _momentum_case(nested, 7, rate=0.1, mass=0.9)
    yield _momentum_case(np.array([2.0, -3.0]), 3, rate=0.1, mass=0.5, shrink=0.25)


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


run_optimiser = Exercise(
    "run_optimiser",
    level=2,
    task="""
        This should take `steps` steps of an Optax `optimiser` on `loss(params)`, and return the final
        parameters, which can be any pytree. The optimiser does not ask for the loss itself, as `lbfgs`
        would. It works with plain `optax.sgd(0.1)`. But momentum makes no difference to it, and with weight
        decay it raises an error. Repair both faults.
    """,
    starter="""
        import optax


        def run_optimiser(optimiser, loss, params, steps):
            state = optimiser.init(params)

            def step(params, _):
                updates, _ = optimiser.update(jax.grad(loss)(params), state)
                return optax.apply_updates(params, updates), None

            return jax.lax.scan(step, params, length=steps)[0]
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
                    "Every step started from the initial state, so the momentum was lost. Carry the new "
                    "state to the next step.",
                ),
                Mistake(
                    lambda *args: _descend(*args, sign=-1),
                    "You went uphill. Optax's updates already have their minus sign, so add them.",
                ),
            ],
        )
    ],
    advice={
        "requires the current value of parameters": "Weight decay shrinks the parameters, so it has to see "
        "them. They are the third argument of `update`."
    },
    techniques=[constant_size("steps", lambda n: [floats(2), floats(n)], call=_run_for)],
    solution=Solution(
        code="""
            import optax


            def run_optimiser(optimiser, loss, params, steps):
                def step(carry, _):
                    params, state = carry
                    updates, state = optimiser.update(jax.grad(loss)(params), state, params)
                    return (optax.apply_updates(params, updates), state), None

                (params, _), _ = jax.lax.scan(step, (params, optimiser.init(params)), length=steps)
                return params
        """,
        why="""
            An optimiser is two pure functions, and remembers only what you hand back to it. Always pass
            `params`: an optimiser that does not need them ignores them.
        """,
        other_way="""
            def run_optimiser(optimiser, loss, params, steps):
                def step(_, carry):
                    params, state = carry
                    updates, state = optimiser.update(jax.grad(loss)(params), state, params)
                    return jax.tree.map(jnp.add, params, updates), state

                return jax.lax.fori_loop(0, steps, step, (params, optimiser.init(params)))[0]
        """,
        contrast="Nothing is collected, so `fori_loop` will do. `apply_updates` is a sum of two trees.",
    ),
)


def _sign_updates(rate: float, decay: float, gradients: Any, *, how: str = "") -> Any:
    def one(history: np.ndarray) -> np.ndarray:
        average, updates = np.zeros_like(history[0]), []
        for gradient in history:
            before = average * (how != "forget")
            average = decay * before + (1 - decay) * gradient
            updates.append(-rate * np.sign(before if how == "late" else average))
        return np.array(updates)

    return jax.tree.map(one, gradients)


def _feed_gradients(answer: Any, rate: Any, decay: Any, gradients: Any) -> Any:
    optimiser = answer(rate, decay)
    params = jax.tree.map(lambda history: jnp.full_like(history[0], 7), gradients)

    def step(state: Any, gradient: Any) -> Any:
        updates, state = optimiser.update(gradient, state, params)
        return state, updates

    return jax.lax.scan(step, optimiser.init(params), gradients)[1]


def _clear_gradients(rng: Rng, decay: float, *shape: int) -> np.ndarray:
    """A history of gradients whose running averages stay clear of 0, where rounding would decide the sign."""
    gradients, average = rng.normal(size=shape), np.zeros(shape[1:])
    for gradient in gradients:
        gradient[abs(decay * average + (1 - decay) * gradient) < 1e-3] += 1
        average = decay * average + (1 - decay) * gradient
    return gradients


def _sign_cases(rng: Rng) -> Iterator[Case]:
    yield Case(rate=0.5, decay=0.75, gradients=np.array([[8.0, -1.0], [-4.0, 0.0], [-4.0, 2.0]]))
    yield Case(
        rate=0.1,
        decay=0.5,
        gradients=np.array([[0.0, 1e-6], [3.0, -1e-5]]),
        think="The sign of 0 is 0, and the sign of any other number is ±1, however small it is.",
    )
    gradients = {"W": _clear_gradients(rng, 0.9, 9, 2, 2), "b": _clear_gradients(rng, 0.9, 9, 3)}
    yield Case(rate=0.01, decay=0.9, gradients=gradients)


def _joins_a_chain(answer: Any, _: Rng) -> None:
    import optax

    chained, gradient = optax.chain(answer(0.5, 0.5), optax.scale(4.0)), jnp.array([3.0, -1.0])
    updates, _state = chained.update(gradient, chained.init(gradient), gradient)
    require(
        np.allclose(updates, [-2, 2]),
        f"With rate 0.5, the gradient [3, -1] and then `optax.scale(4.0)`, the first update was {updates}, "
        "expected [-2, 2].",
    )


sign_momentum = Exercise(
    "sign_momentum",
    level=3,
    task="""
        Write an optimiser of your own, as an `optax.GradientTransformation(init, update)`. It keeps a
        running average m for each parameter, which starts at 0. On each gradient g it first sets
        m = decay × m + (1 − decay) × g, and then gives the update −rate × sign(m), where sign(0) is 0. It
        must work on any pytree of parameters. The check feeds it `gradients[0]`, `gradients[1]` and so on
        in a `scan`, and stacks the updates.
    """,
    starter="""
        import optax


        def sign_momentum(rate, decay):
            ...
    """,
    hints=[
        "What must be remembered from one step to the next, and what structure does it have?",
        "`init(params)` returns a tree of zeros. `update(gradients, state, params=None)` returns "
        "`(updates, new_state)`.",
        "Use one `jax.tree.map` over the state and the gradients for the new state, and another over the new "
        "state for the updates.",
    ],
    values=[
        Values(
            _sign_cases,
            _sign_updates,
            call=_feed_gradients,
            shown="sign_momentum(rate, decay)",
            static=["rate", "decay"],
            think="m starts at 0, and each gradient makes it decay × m + (1 − decay) × g. The update is then "
            "−rate × sign(m), and `update` returns `(updates, state)`, in that order.",
            mistakes=[
                Mistake(
                    lambda rate, decay, gradients: _sign_updates(-rate, decay, gradients),
                    "The updates point uphill. `apply_updates` adds them, so they carry the minus sign.",
                ),
                Mistake(
                    lambda *args: _sign_updates(*args, how="forget"),
                    "Each update follows the latest gradient alone. Return the new average as the state.",
                ),
                Mistake(
                    lambda *args: _sign_updates(*args, how="late"),
                    "The updates are one step late. Take the sign of the new average.",
                ),
            ],
        )
    ],
    advice={
        "has no attribute '(init|update)'": "Return `optax.GradientTransformation(init, update)`.",
        r"positional arguments? but \d were given": "Optax calls `init(params)` and "
        "`update(gradients, state, params)`. Accept `params=None`, even if you do not use it.",
        "'dict'": "The parameters can be any pytree. Use `jax.tree.map` to reach their arrays.",
    },
    techniques=[Technique("It works inside `optax.chain`.", _joins_a_chain)],
    solution=Solution(
        code="""
            import optax


            def sign_momentum(rate, decay):
                def init(params):
                    return jax.tree.map(jnp.zeros_like, params)

                def update(gradients, state, params=None):
                    state = jax.tree.map(lambda m, g: decay * m + (1 - decay) * g, state, gradients)
                    return jax.tree.map(lambda m: -rate * jnp.sign(m), state), state

                return optax.GradientTransformation(init, update)
        """,
        why="The state is a pytree like the parameters, and keeps its shapes, so `scan` can carry it.",
        other_way="""
            import optax


            def sign_momentum(rate, decay):
                return optax.chain(optax.ema(decay, debias=False), optax.scale_by_sign(), optax.scale(-rate))
        """,
        contrast="Optax has each of the three parts: an exponential moving average, a sign and a scale.",
    ),
)


def _perceptron(params: Any, pixels: np.ndarray, label: Any, *, limit: float = 3, add: bool = True) -> Any:
    signs = np.zeros(len(params["b"]))
    signs[label] = 1
    guess = np.argmax(params["W"] @ pixels + params["b"])
    signs[guess] = add * signs[guess] - 1
    moved = {"W": params["W"] + np.outer(signs, pixels), "b": params["b"] + signs}
    return {name: np.clip(value, -limit, limit) for name, value in moved.items()}


def _perceptron_cases(rng: Rng) -> Iterator[Case]:
    params = {"W": np.array([[1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]), "b": np.array([0.0, 0.5, 0.0])}
    for label in (2, 0):
        yield Case(params=params, pixels=np.array([2.0, 1.0]), label=np.array(label))
    params = {"W": np.array([[2.5, -2.5], [2.5, -3.0]]), "b": np.array([-2.5, -3.0])}
    yield Case(params=params, pixels=np.array([1.0, 2.0]), label=np.array(1))
    yield Case(
        params={"W": np.array([[5.0, 0.0], [0.0, -4.0]]), "b": np.zeros(2)},
        pixels=np.array([1.0, 0.0]),
        label=np.array(0),
    )
    # The products are exact quarters and the biases differ by less, so no two scores tie.
    params = {"W": rng.integers(-10, 11, (4, 3)) / 4, "b": rng.permutation(4) / 16}
    pixels = rng.integers(1, 4, 3).astype(float)
    guess = np.argmax(params["W"] @ pixels + params["b"])
    yield Case(params=params, pixels=pixels, label=np.array((guess + rng.integers(1, 4)) % 4))


perceptron_step = Exercise(
    "perceptron_step",
    level=2,
    task="""
        This digit reader comes from an old tutorial. If it guesses wrongly, it adds the picture to the
        right digit's row of `W` and takes it from the guessed row, and moves those entries of `b` by +1 and
        −1. A right guess adds nothing. Then it clips every parameter to between −3 and 3. Make it run on
        today's JAX, with the same meaning.
    """,
    starter="""
        def perceptron_step(params, pixels, label):
            guess = jnp.argmax(params["W"] @ pixels + params["b"])
            signs = jax.ops.index_update(jnp.zeros_like(params["b"]), label, 1.0)
            signs = jax.ops.index_add(signs, guess, -1.0)
            change = {"W": jnp.outer(signs, pixels), "b": signs}
            moved = jax.tree_multimap(jnp.add, params, change)
            return jax.tree_map(lambda p: jnp.clip(p, a_min=-3, a_max=3), moved)
    """,
    hints=[
        "Which name does the error complain of? Is it in the table?",
        "Five things have gone: two from `jax.ops`, two for trees, and the keywords of `clip`.",
        "Use `.at[label].set(1.0)`, `.at[guess].add(-1.0)`, `jax.tree.map` twice, and `min=` and `max=`.",
    ],
    values=[
        Values(
            _perceptron_cases,
            _perceptron,
            think="`signs` is +1 at the label plus −1 at the guess. `W` gains `outer(signs, pixels)`, "
            "`b` gains `signs`, and both are clipped.",
            mistakes=[
                Mistake(
                    lambda *args: _perceptron(*args, add=False),
                    "The guess was right, so the +1 and the −1 should cancel. `index_add` is `.add`, not "
                    "`.set`.",
                ),
                Mistake(lambda *args: _perceptron(*args, limit=np.inf), "The result has not been clipped."),
            ],
        )
    ],
    advice={
        "module 'jax.*' has no attribute|keyword argument 'a_m": "JAX has no such name today. Check its "
        "spelling, and look in the table of removed names."
    },
    solution=Solution(
        code="""
            def perceptron_step(params, pixels, label):
                guess = jnp.argmax(params["W"] @ pixels + params["b"])
                signs = jnp.zeros_like(params["b"]).at[label].set(1.0).at[guess].add(-1.0)
                change = {"W": jnp.outer(signs, pixels), "b": signs}
                moved = jax.tree.map(jnp.add, params, change)
                return jax.tree.map(lambda p: jnp.clip(p, min=-3, max=3), moved)
        """,
        why="Only the spelling has changed. The old functions returned new arrays too.",
        other_way="""
            def perceptron_step(params, pixels, label):
                W, b = params["W"], params["b"]
                signs = jax.nn.one_hot(label, len(b)) - jax.nn.one_hot(jnp.argmax(W @ pixels + b), len(b))
                return {"W": (W + signs[:, None] * pixels).clip(-3, 3), "b": (b + signs).clip(-3, 3)}
        """,
        contrast="`signs` is the difference of two one-hot vectors, so no update by index is needed.",
    ),
)

EXERCISES = [
    pixel_variances,
    shortlist_accuracy,
    centre_ink,
    smoothed_loss,
    run_optimiser,
    sign_momentum,
    perceptron_step,
]
