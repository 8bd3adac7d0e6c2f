"""Exercises for the chapter on random numbers."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import (
    Exercise,
    Solution,
    Technique,
    constant_size,
    floats,
    ints,
    logarithmic_size,
    no_loop,
    require,
)

from ._statistics import ADVICE, ONE_USE, RULE, Draw, Experiment, Sample, law, require_draws

Rng = np.random.Generator

_REUSED = "That is what a reused key does: draws from one key are made of the same bits."


def _with_key(answer: Any, *args: Any) -> Any:
    return answer(jax.random.key(0), *args)


def _judge_arrivals(answer: Any, rng: Rng) -> None:
    trial = Experiment(
        "late_arrivals", lambda key, scheduled, mean_delay: answer(key, scheduled, mean_delay), rng
    )
    for count in (3, 1, 8):
        scheduled = 10.0 * np.arange(1, count + 1)
        trial.require_shapes(scheduled, scheduled=scheduled, mean_delay=5.0)
    for scheduled, mean in [(np.array([10.0, 20.0, 45.0]), 5.0), (np.array([30.0, 0.0, 30.0]), 0.5)]:
        sample = trial.run(scheduled=scheduled, mean_delay=mean)
        draws = []
        for i, time in enumerate(scheduled):
            mistakes = [
                (law("expon"), "These delays have mean 1, as `jax.random.exponential` does. Scale them."),
                (law("expon", scale=1 / mean), "You divided by `mean_delay`. It is a mean, not a rate."),
                (law("expon", -time, mean), "These are the delays alone. Add them to `scheduled`."),
            ]
            delays = sample.results[:, i] - time
            draws.append(Draw(f"the delay of train {i}", delays, law("expon", scale=mean), mistakes))
        require_draws(
            sample,
            draws,
            "Each arrival is its scheduled time plus an exponential delay with mean `mean_delay`.",
            lambda i, j: (
                "Each train needs a draw of its own. With no `shape`, a sampler returns one number, "
                "and with the same key it returns that number again."
            ),
        )


late_arrivals = Exercise(
    "late_arrivals",
    level=1,
    task="""
        Trains are due at the times `scheduled`, of shape (n,). Each is late by its own independent
        exponential delay, whose mean is `mean_delay`. Return the arrival times. The starter
        takes a key, but does not use it. Repair it.
    """,
    starter="""
        def late_arrivals(key, scheduled, mean_delay):
            delays = np.random.default_rng().exponential(size=scheduled.shape)
            return scheduled + mean_delay * delays
    """,
    hints=[
        "Where does the starter's randomness come from? When does that line run under `jit`?",
        "`jax.random.exponential` takes a key and a shape, and its draws have mean 1.",
        "Replace the first line by `delays = jax.random.exponential(key, scheduled.shape)`.",
    ],
    techniques=[Technique(f"`mean_delay` is traced. {RULE}", _judge_arrivals)],
    advice={
        **ADVICE,
        "Tuple must have size|Shapes must be|unexpected keyword argument '(scale|size)'": "Unlike NumPy's, "
        "`jax.random.exponential(key, shape)` takes no scale. Its draws have mean 1, so multiply them.",
    },
    solution=Solution(
        code="""
            def late_arrivals(key, scheduled, mean_delay):
                return scheduled + mean_delay * jax.random.exponential(key, scheduled.shape)
        """,
        why="The draw is now an operation on an argument, so `jit` records it. One key fills a shape.",
        other_way="""
            def late_arrivals(key, scheduled, mean_delay):
                return scheduled - mean_delay * jnp.log1p(-jax.random.uniform(key, scheduled.shape))
        """,
        contrast="Bend uniform numbers into exponential ones yourself. Its digits need not be the same.",
    ),
)


def _judge_dice(answer: Any, rng: Rng) -> None:
    def rolling(n: int) -> Experiment:
        return Experiment("two_dice", lambda key: answer(key, n), rng, n=str(n))

    for n in (4, 1, 13):
        rolling(n).require_shapes((np.zeros(n), np.zeros(n)), np.zeros((2, n)))
    sample = rolling(4).run()
    dice = sample.results if isinstance(sample.results, tuple | list) else sample.results.swapaxes(0, 1)
    for die in dice:
        require(
            die.dtype.kind in "iu",
            f"`two_dice` returned rolls of dtype {die.dtype}, expected integers.",
            sample.example(),
            advice="`jax.random.randint` draws integers.",
        )
    excluded = "The range is off by one: `randint(key, shape, low, high)` includes `low` and excludes `high`."
    mistakes = [
        (law("randint", *ends), excluded) for ends in [(1, 6), (0, 6), (0, 7), (1, 8), (0, 5), (2, 7)]
    ]
    draws = [
        Draw(f"roll {i} of the {which} die", die[:, i], law("randint", 1, 7), mistakes)
        for which, die in zip(("first", "second"), dice, strict=True)
        for i in range(4)
    ]

    def related(i: int, j: int) -> str:
        if j < 4 or i >= 4:
            return "Each roll needs a draw of its own, with replacement. Give the sampler the shape `(n,)`."
        if np.array_equal(*dice):
            return f"{_REUSED} Split the key, and roll each die with its own part."
        return "Neither die may be made from the other's rolls, or from the other's key."

    require_draws(sample, draws, "A fair die shows each of the faces 1 to 6 equally often.", related)


two_dice = Exercise(
    "two_dice",
    level=1,
    task="""
        While you wait on the platform, roll two fair dice `n` times. Return two integer arrays of
        shape (n,), or one of shape (2, n). The faces are 1 to 6, and all the rolls are independent.
    """,
    starter="""
        def two_dice(key, n):
            ...
    """,
    hints=[
        "If you roll each die with a call of its own, how many keys do you need?",
        "`jax.random.randint(key, shape, low, high)` includes `low` and excludes `high`.",
        "Split the key in two, and call `jax.random.randint(part, (n,), 1, 7)` with each part.",
    ],
    techniques=[Technique(f"`n` is static. {RULE}", _judge_dice)],
    advice={
        **ADVICE,
        "Shapes must be": "`n` decides a shape. If you jit the function yourself, make `n` static.",
    },
    solution=Solution(
        code="""
            def two_dice(key, n):
                first, second = jax.random.split(key)
                return jax.random.randint(first, (n,), 1, 7), jax.random.randint(second, (n,), 1, 7)
        """,
        why="`key` is used once, to split, and each of its children is used once, to draw.",
        other_way="""
            def two_dice(key, n):
                return jax.random.randint(key, (2, n), 1, 7)
        """,
        contrast="The entries of one draw are independent, so one call needs no split at all.",
    ),
)


def _overrun(key: jax.Array, mean: Any, slack: Any) -> Any:
    return mean * jax.random.exponential(key) - slack


def _judge_grid(answer: Any, rng: Rng) -> None:
    shown = "lambda key, mean, slack: mean * jax.random.exponential(key) - slack"
    trial = Experiment(
        "simulate_grid", lambda key, means, slacks: answer(_overrun, key, means, slacks), rng, simulate=shown
    )
    # A wide table and a tall one: a cell number made with the wrong side's length repeats in one of them.
    for means, slacks in [([2.0, 5.0], [10.0, 20.0, 40.0]), ([3.0, 3.0, 8.0], [15.0, 15.0])]:
        inputs = {"means": np.array(means), "slacks": np.array(slacks)}
        trial.require_shapes(np.zeros((len(means), len(slacks))), **inputs)
        sample = trial.run(**inputs)
        cells = list(np.ndindex(len(means), len(slacks)))
        require_draws(
            sample,
            [
                Draw(f"entry [{i}, {j}]", sample.results[:, i, j], law("expon", -slacks[j], means[i]))
                for i, j in cells
            ],
            "Entry [i, j] is `simulate(a_key_of_its_own, means[i], slacks[j])`.",
            lambda i, j: (
                f"{_REUSED} Which key does each of these two cells get? A table of a × b cells "
                "needs a × b different keys."
            ),
        )


def _grid(answer: Any, means: Any, slacks: Any) -> Any:
    return answer(_overrun, jax.random.key(0), means, slacks)


simulate_grid = Exercise(
    "simulate_grid",
    level=2,
    task="""
        `simulate(key, mean, slack)` takes one key and two numbers, and returns one random number.
        Run it once for every pairing of `means`, of shape (a,), with `slacks`, of shape (b,). Return
        the (a, b) table. All its entries must be independent, even where two settings are equal.
    """,
    starter="""
        def simulate_grid(simulate, key, means, slacks):
            ...
    """,
    hints=[
        "How many keys does the table need? Which of your two `vmap`s must map over them?",
        "`jax.random.split(key, (a, b))` makes a table of keys. Both `vmap`s map it, one axis each.",
        "A row is `jax.vmap(simulate, in_axes=(0, None, 0))`. Map that with `in_axes=(0, 0, None)`.",
    ],
    techniques=[
        Technique(RULE, _judge_grid),
        no_loop("means", lambda a: [floats(a), floats(3)], call=_grid),
        no_loop("slacks", lambda b: [floats(3), floats(b)], call=_grid),
    ],
    advice={**ADVICE, "returned shape": "The result has a row for each mean and a column for each slack."},
    solution=Solution(
        code="""
            def simulate_grid(simulate, key, means, slacks):
                keys = jax.random.split(key, (len(means), len(slacks)))
                row = jax.vmap(simulate, in_axes=(0, None, 0))
                return jax.vmap(row, in_axes=(0, 0, None))(keys, means, slacks)
        """,
        why="A mean is shared along a row and a slack down a column, but the key is mapped at both levels.",
        other_way="""
            def simulate_grid(simulate, key, means, slacks):
                def row(row_key, mean):
                    keys = jax.random.split(row_key, len(slacks))
                    return jax.vmap(simulate, in_axes=(0, None, 0))(keys, mean, slacks)

                return jax.vmap(row)(jax.random.split(key, len(means)), means)
        """,
        contrast="Give each row one key, and let the row split it among its cells.",
    ),
)


def _judge_path(answer: Any, rng: Rng) -> None:
    trial = Experiment("lateness_path", lambda key, shares: answer(key, shares), rng)
    shares = np.array([0.5, 1.0, 0.25, 0.0, 0.5])
    for some in (shares, shares[:1]):
        trial.require_shapes(some, shares=some)
    sample = trial.run(shares=shares)
    with np.errstate(invalid="ignore"):
        steps = sample.results - shares * np.pad(sample.results[:, :-1], [(0, 0), (1, 0)])
    require_draws(
        sample,
        [Draw(f"z[{t}]", steps[:, t], law("norm")) for t in range(len(shares))],
        "The check recovers z[t] as `late[t] - shares[t] * late[t - 1]`, starting from a lateness of 0. "
        "It should be a standard normal draw.",
        lambda i, j: (
            "Each step must add a fresh draw to its share of the lateness before. Which key does "
            "each of these two steps draw from? A key that is the same in both gives the same number."
        ),
    )
    trial.require_one_use(shares=shares)


lateness_path = Exercise(
    "lateness_path",
    level=1,
    task="""
        A bus starts on time. At stop t it keeps a share of its lateness and gains or loses some
        more: late[t] = shares[t] · late[t − 1] + z[t], where the z[t] are independent standard normal
        draws. Return `late`, with the shape of `shares`, (n,). The starter splits its key, runs without
        an error, and is wrong. Repair it.
    """,
    starter="""
        def lateness_path(key, shares):
            def step(carry, share):
                key, late = carry
                new_key, subkey = jax.random.split(key)
                late = share * late + jax.random.normal(subkey)
                return (key, late), late

            return jax.lax.scan(step, (key, 0.0), shares)[1]
    """,
    hints=[
        "Which key does the second step receive? How does it differ from the first step's?",
        "`split` is a pure function too. From the same key, it makes the same children.",
        "Carry `new_key` forward. Or split into `len(shares)` keys first, and scan over those too.",
    ],
    techniques=[
        Technique(f"{RULE} {ONE_USE}", _judge_path),
        logarithmic_size("stops", lambda n: [floats(n)], call=_with_key, think="Keep the `scan`."),
    ],
    advice=ADVICE,
    solution=Solution(
        code="""
            def lateness_path(key, shares):
                def step(carry, share):
                    key, late = carry
                    key, subkey = jax.random.split(key)
                    late = share * late + jax.random.normal(subkey)
                    return (key, late), late

                return jax.lax.scan(step, (key, 0.0), shares)[1]
        """,
        why="Rebinding `key` leaves the used key with no name, so it cannot be passed on by mistake.",
        other_way="""
            def lateness_path(key, shares):
                def step(late, inputs):
                    share, z = inputs
                    late = share * late + z
                    return late, late

                return jax.lax.scan(step, 0.0, (shares, jax.random.normal(key, shares.shape)))[1]
        """,
        contrast="The draws do not depend on the lateness, so make them all first, outside the loop.",
    ),
)

_FEW_SERVICES = [(7, 1), (7, 2), (2, 7), (7, 1)]
# Pairs that coincide if the two numbers are added, multiplied, packed into one or rounded to float32.
_MANY_SERVICES = [
    *[(2, 7), (1, 1), (7, 1), (2, 2), (1, 7), (1, 0), (0, 1)],
    *[(0, base) for base in (7, 10, 31, 100, 365, 366, 1000, 1024, 10**4, 2**16, 10**5, 10**6)],
    *[(base, 0) for base in (100, 1000, 10**4, 2**16, 10**6, 123_456_789, 123_456_790)],
]


def _suspects(trial: Experiment, rng: Rng) -> list[tuple[int, int]]:
    """Services that seem to share a key. However 400,000 are packed into 32 bits, about 19 pairs do."""
    trains, days = rng.integers(10**9, size=(2, 100_000, len(_FEW_SERVICES)))
    if math.prod(trial.largest(trains=trains[0], days=days[0])) > 100:  # Too slow to run so often.
        return []
    delays = trial.explore(trains=trains, days=days).reshape(-1, 2)
    order = np.lexsort(delays.T)
    ties = np.flatnonzero((np.diff(delays[order], axis=0) == 0).all(axis=1))
    # Two ties, since about one search in a thousand also finds a tie between different keys.
    return [(int(trains.flat[i]), int(days.flat[i])) for tie in ties[:2] for i in order[tie : tie + 2]]


def _two_services(sample: Sample, pairs: list[tuple[int, int]], i: int, j: int) -> Sample:
    two = [list(dict.fromkeys(pairs))[at] for at in (i, j)]
    inputs = {"trains": str([train for train, _ in two]), "days": str([day for _, day in two])}
    return replace(sample, inputs=inputs, results=sample.results[:, [pairs.index(pair) for pair in two]])


def _judge_services(answer: Any, rng: Rng) -> None:
    trial = Experiment("service_delays", lambda key, trains, days: answer(key, trains, days), rng)
    seen: dict[tuple[int, int], tuple[np.ndarray, str]] = {}
    for listed in (_FEW_SERVICES, _MANY_SERVICES):
        pairs = listed + _suspects(trial, rng) if seen else listed
        inputs = dict(zip(("trains", "days"), np.array(pairs).T, strict=True))
        trial.require_shapes(np.zeros(len(pairs)), **inputs)
        shape = trial.largest(**inputs)
        require(
            math.prod(shape) < 2000,
            f"For {len(pairs)} services, `service_delays` builds an array of shape {shape}.",
            advice="No table can hold every train on every day. Make keys only for the services listed.",
        )
        sample = trial.run(**inputs)
        draws = {}
        for position, (train, day) in enumerate(pairs):
            delays = sample.results[:, position]
            place = f"at position {position} of {len(pairs)}"
            before, earlier = seen.setdefault((train, day), (delays, place))
            same = np.isclose(delays, before, atol=1e-4, equal_nan=True)
            row = int(same.argmin())
            sample.require_all(
                same,
                f"gave train {train} on day {day} two delays for one key: {before[row]:.4g} {earlier}, "
                f"and {delays[row]:.4g} {place}.",
                "`split` and `shape` hand out randomness by position. Derive each service's key from its "
                "train and its day alone.",
            )
            unscaled = (law("expon"), "These delays have mean 1. Scale them.")
            draws[train, day] = Draw(f"train {train} on day {day}", delays, law("expon", scale=5), [unscaled])
        require_draws(
            sample,
            list(draws.values()),
            "Each service's delay is one exponential draw with mean 5.",
            lambda i, j: (
                f"{_REUSED} Do these two services reach the same key? Both numbers must count, "
                "and `fold_in` keeps 32 bits, which is too few to pack every pair into one number."
            ),
            narrow=partial(_two_services, sample, pairs),
        )


service_delays = Exercise(
    "service_delays",
    level=2,
    task="""
        A *service* is one train on one day. `trains` and `days`, both of shape (n,), list n services
        by whole numbers from 0 to a billion. Return their delays, which are exponential with mean 5.
        For a given key, a service always has the same delay, wherever it comes in the list and
        whatever else is listed. Different services are independent.
    """,
    starter="""
        def service_delays(key, trains, days):
            ...
    """,
    hints=[
        "Write it for one service. What may its key depend on, and what must it not?",
        "`fold_in` takes one number, and `train + day` confuses (1, 2) with (2, 1). But it returns a key.",
        "Use `fold_in(fold_in(key, train), day)` for one service, and `vmap` over the trains and days.",
    ],
    techniques=[
        Technique(
            f"{RULE} For 30 services or fewer, it builds no array of 2,000 entries or more.", _judge_services
        ),
        no_loop("services", lambda n: [ints(n), ints(n)], call=_with_key),
    ],
    advice={
        **ADVICE,
        "fold_in accepts a scalar": "`fold_in` takes one number. Write it for one service, and `vmap` that.",
    },
    solution=Solution(
        code="""
            def service_delays(key, trains, days):
                def delay(train, day):
                    train_key = jax.random.fold_in(key, train)
                    return 5 * jax.random.exponential(jax.random.fold_in(train_key, day))

                return jax.vmap(delay)(trains, days)
        """,
        why="""
            The two numbers are a path down the tree of keys: the train picks a child, and the day picks
            a child of that. Different paths end at different keys, and position plays no part.
        """,
        other_way="""
            def service_delays(key, trains, days):
                day_keys = jax.vmap(jax.random.fold_in, in_axes=(None, 0))(key, days)
                keys = jax.vmap(jax.random.fold_in)(day_keys, trains)
                return 5 * jax.vmap(jax.random.exponential)(keys)
        """,
        contrast="Go down one level at a time for the whole list. Days first is as good as trains first.",
    ),
)


def _judge_dropout(answer: Any, rng: Rng) -> None:
    trial = Experiment("tree_dropout", lambda key, tree, rate: answer(key, tree, rate), rng)
    tree = {
        "a": np.array([3.0, -6.0]),
        "b": [np.array([3.0, -6.0]), np.array(1.5)],
        "c": {"a": np.array([[9.0, 1.0, 2.0], [4.0, -3.0, 6.0]])},
    }
    for each in (tree, [np.ones(3), (np.ones((1, 2)),)], np.ones(3)):
        trial.require_shapes(each, tree=each, rate=0.25)
    entries = [
        (jax.tree_util.keystr(path), index, leaf[index])
        for path, leaf in jax.tree.leaves_with_path(tree)
        for index in np.ndindex(leaf.shape)
    ]

    def related(i: int, j: int) -> str:
        if entries[i][0] == entries[j][0]:
            return "Each entry needs a draw of its own. Give the sampler the leaf's shape."
        return f"{_REUSED} Which key does each of these two leaves get?"

    for rate in (0.25, 0.6):
        sample = trial.run(tree=tree, rate=rate)
        columns = np.hstack([leaf.reshape(len(leaf), -1) for leaf in jax.tree.leaves(sample.results)]).T
        swapped = (
            law("bernoulli", 1 - rate),
            "You keep an entry with chance `rate`. That is the chance of dropping it.",
        )
        draws = []
        for (path, index, value), column in zip(entries, columns, strict=True):
            name = f"`result{path}{list(index) or ''}`"
            allowed = (column == 0) | np.isclose(column, value / (1 - rate), rtol=1e-4)
            sample.require_all(
                allowed,
                f"returned {column[allowed.argmin()]:g} as {name}, expected 0 or {value / (1 - rate):g}.",
                "An entry that survives is divided by 1 − `rate`, so that its mean stays the same.",
            )
            draws.append(
                Draw(name, column == 0, law("bernoulli", rate), [swapped], labels=("kept", "dropped"))
            )
        require_draws(sample, draws, "Each entry becomes 0 with chance `rate`.", related)


tree_dropout = Exercise(
    "tree_dropout",
    level=2,
    task="""
        *Dropout* cancels parts of a neural network at random, as a railway cancels trains. `tree` is any
        pytree of float arrays. Set each entry of each leaf to 0, independently, with chance `rate`, where
        0 ≤ `rate` < 1. Divide the others by 1 − `rate`. Return a pytree with the same structure and shapes.
    """,
    starter="""
        def tree_dropout(key, tree, rate):
            ...
    """,
    hints=[
        "Write it for one array. What happens if two leaves of one shape get the same key?",
        "`jax.random.bernoulli(key, p, shape)` is True with chance p. Each leaf needs its own key.",
        "Flatten the tree, split the key into `len(leaves)`, treat each leaf with its key, and unflatten.",
    ],
    techniques=[
        Technique(f"`rate` is traced. The entries that survive are within 0.01%. {RULE}", _judge_dropout)
    ],
    advice={
        **ADVICE,
        "returned shape|expected a (dict|list|tuple)": "The result has the structure and shapes of `tree`.",
    },
    solution=Solution(
        code="""
            from jaxbook.chapters.random_keys import split_like


            def tree_dropout(key, tree, rate):
                def drop(key, leaf):
                    return jnp.where(jax.random.bernoulli(key, rate, leaf.shape), 0, leaf / (1 - rate))

                return jax.tree.map(drop, split_like(key, tree), tree)
        """,
        why="The tree of keys makes the leaves independent, and `leaf.shape` does so within a leaf.",
        other_way="""
            from jax.flatten_util import ravel_pytree


            def tree_dropout(key, tree, rate):
                flat, rebuild = ravel_pytree(tree)
                return rebuild(flat * (jax.random.uniform(key, flat.shape) >= rate) / (1 - rate))
        """,
        contrast="Join the leaves into one vector, so that one key and one draw are enough.",
    ),
)


def _judge_commute(answer: Any, rng: Rng) -> None:
    trial = Experiment("draw_commute", lambda key: answer(key), rng)
    trial.require_shapes((0.0, 0.0, 0.0, 0.0))
    sample = trial.run()
    names = ("`walk`", "`wait`", "`ride`", "`seated`")
    laws = (law("norm", 12, 2), law("uniform", 0, 10), law("expon", 20, 5), law("bernoulli", 0.3))
    require_draws(
        sample,
        [Draw(*parts, labels=("False", "True")) for parts in zip(names, sample.results, laws, strict=True)],
        "Keep the starter's four distributions and their order. Only its keys are wrong.",
        lambda i, j: (
            f"{_REUSED} Follow the keys of {names[i]} and {names[j]} back to `key`. Two names, or "
            "two ways of deriving a key, can lead to the same one."
        ),
    )
    trial.require_one_use()


draw_commute = Exercise(
    "draw_commute",
    level=2,
    task="""
        This simulates one trip to work, as four numbers: the `walk`, the `wait`, the `ride`, and whether
        you are `seated`. Each has the right distribution, but the four should be independent, and are
        not. There are two faults, and JAX's checker finds only one of them. Repair both.
    """,
    starter="""
        def draw_commute(key):
            walk = 12 + 2 * jax.random.normal(jax.random.fold_in(key, 1))
            key, wait_key = jax.random.split(key)
            wait = jax.random.uniform(wait_key, maxval=10)
            key, ride_key = jax.random.split(key)
            ride = 20 + 5 * jax.random.exponential(ride_key)
            seated = jax.random.bernoulli(ride_key, 0.3)
            return walk, wait, ride, seated
    """,
    hints=[
        "Draw the tree of keys. Does each sampler have a key to itself?",
        "One key feeds two distributions. And which child of `split(key)` equals `fold_in(key, 1)`?",
        "Make all four keys in one line at the top, with `jax.random.split(key, 4)`.",
    ],
    techniques=[Technique(f"{RULE} {ONE_USE}", _judge_commute)],
    advice=ADVICE,
    solution=Solution(
        code="""
            def draw_commute(key):
                walk_key, wait_key, ride_key, seat_key = jax.random.split(key, 4)
                walk = 12 + 2 * jax.random.normal(walk_key)
                wait = jax.random.uniform(wait_key, maxval=10)
                ride = 20 + 5 * jax.random.exponential(ride_key)
                seated = jax.random.bernoulli(seat_key, 0.3)
                return walk, wait, ride, seated
        """,
        why="One split at the top can be checked by eye: each name appears once more, and `key` never.",
        other_way="""
            def draw_commute(key):
                walk = 12 + 2 * jax.random.normal(jax.random.fold_in(key, 0))
                wait = jax.random.uniform(jax.random.fold_in(key, 1), maxval=10)
                ride = 20 + 5 * jax.random.exponential(jax.random.fold_in(key, 2))
                seated = jax.random.bernoulli(jax.random.fold_in(key, 3), 0.3)
                return walk, wait, ride, seated
        """,
        contrast="`fold_in` alone is safe too, with a new number each time. The fault was to mix the two.",
    ),
)


def _outcome(key: jax.Array, plan: Any) -> Any:
    z = jax.random.normal(key, (2,))
    return 10 * z[0] + plan * (1 + z[1])


def _comparison_draws(gaps: Any, errors: Any, plans: Any, j: int, n: int) -> list[Draw]:
    """Paired differences of `_outcome` are normal, so their mean is normal and their spread follows chi."""
    change = plans[j] - plans[0]
    unpaired = math.sqrt((200 + plans[j] ** 2 + plans[0] ** 2) / n)
    one, mean = abs(change), abs(change) / math.sqrt(n)
    wrong_gaps = [
        (law("norm", change, unpaired), "Right on average, but too noisy: each plan has keys of its own. "
         "Give trial i the same key under every plan."),
        (law("norm", change, one), "This is as noisy as a single trial. Plans share keys, but the n trials "
         "must each have a different one."),
        (law("norm", -change, mean), "The sign is reversed. Subtract the outcome of `plans[0]`."),
    ]  # fmt: skip
    wrong_errors = [
        (
            law("chi", n - 1, scale=one / n),
            "Slightly too small: `std` divides by n unless you pass `ddof=1`.",
        ),
        (
            law("chi", n - 1, scale=one / math.sqrt(n - 1)),
            "That is the spread of one difference. Divide by √n.",
        ),
    ]
    return [
        Draw(f"`gaps[{j}]`", gaps[:, j], law("norm", change, mean), wrong_gaps),
        Draw(f"`errors[{j}]`", errors[:, j], law("chi", n - 1, scale=mean / math.sqrt(n - 1)), wrong_errors),
    ]


def _judge_plans(answer: Any, rng: Rng) -> None:
    shown = "10 * z[0] + plan * (1 + z[1]), where z = jax.random.normal(key, (2,))"
    definition = (
        "Subtract within each trial first. `gaps` is the mean of those n differences, and `errors` is their "
        "standard deviation, with `ddof=1`, divided by √n."
    )
    plans, n = np.array([2.0, 5.0, 1.0]), 5
    trial = Experiment(
        "compare_plans", lambda key, plans: answer(_outcome, key, plans, n), rng, simulate=shown, n=str(n)
    )
    for some in (plans, plans[:1]):
        trial.require_shapes((some, some), plans=some)
    sample = trial.run(plans=plans)
    gaps, errors = sample.results
    for j in (1, 2):
        require_draws(sample, _comparison_draws(gaps, errors, plans, j, n), definition)
    zero = (abs(gaps[:, 0]) < 1e-3) & (abs(errors[:, 0]) < 1e-3)
    sample.require_all(zero, "found that `plans[0]` differs from itself, expected 0 in both.", definition)
    sample.require_all(
        abs(gaps[:, 1] + 3 * gaps[:, 2]) < 1e-3,
        "did not try every plan on the same keys. If it had, `gaps[1]` would be −3 × `gaps[2]` here.",
        "Split the key once, into n, and use those keys for all the plans.",
    )


compare_plans = Exercise(
    "compare_plans",
    level=3,
    task="""
        `simulate(key, plan)` returns one random float for one key and one number. Try all `plans`, of
        shape (m,), on the *same* `n` independent keys, where n ≥ 2. Return `(gaps, errors)`, each of shape
        (m,). `gaps[j]` estimates how much larger the mean outcome is under `plans[j]` than under
        `plans[0]`. `errors[j]` is the standard error of `gaps[j]`, with `ddof=1` in the standard deviation.
    """,
    starter="""
        def compare_plans(simulate, key, plans, n):
            ...
    """,
    hints=[
        "Picture the (n, m) table of outcomes. Along which axis is a key shared, and along which is it not?",
        "The columns are not independent, so you cannot combine their standard errors. The rows are. Which "
        "number from each row is `gaps[j]` the mean of?",
        "Map `simulate` over the plans with the key shared, and that over n keys. Subtract column 0 from "
        "every column, and take each column's mean, and its `std(ddof=1)` over √n.",
    ],
    techniques=[
        Technique(f"`n` is static. {RULE}", _judge_plans),
        constant_size(
            "trials",
            lambda n: [floats(n)],
            call=lambda answer, trials: answer(_outcome, jax.random.key(0), jnp.ones(3), len(trials)),
            think="Map over an array of n keys.",
        ),
    ],
    advice={**ADVICE, "returned shape": "Both results have one entry for each plan, `plans[0]` included."},
    solution=Solution(
        code="""
            def compare_plans(simulate, key, plans, n):
                all_plans = jax.vmap(simulate, in_axes=(None, 0))
                outcomes = jax.vmap(all_plans, in_axes=(0, None))(jax.random.split(key, n), plans)
                differences = outcomes - outcomes[:, :1]
                return differences.mean(axis=0), differences.std(axis=0, ddof=1) / n**0.5
        """,
        why="""
            Sharing a key along a row makes the luck of that trial cancel in the subtraction. Different
            keys down the rows make the n differences independent, which the standard error assumes.
        """,
        other_way="""
            from jaxbook.chapters.random_keys import monte_carlo


            def compare_plans(simulate, key, plans, n):
                def differences(key):
                    outcomes = jax.vmap(simulate, in_axes=(None, 0))(key, plans)
                    return outcomes - outcomes[0]

                return monte_carlo(differences, key, n)
        """,
        contrast="Make the whole row of differences one trial. Any honest estimator can then average it.",
    ),
)

EXERCISES = [
    late_arrivals,
    two_dice,
    simulate_grid,
    lateness_path,
    service_delays,
    tree_dropout,
    draw_commute,
    compare_plans,
]
