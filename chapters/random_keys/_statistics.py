"""Judge a random answer by its statistics over many keys, never by its digits.

Every test counts the keys, or the independent draws, for which some event happens. For a right answer that
count is binomial with a known chance, and it is refused only in the exact tails, which hold `FALSE_ALARM`.
A check makes fewer than 100,000 such tests. So by the union bound, whatever the seed, it fails a right
answer less than once in ten million, provided that different keys give independent draws.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import jax
import numpy as np

from jaxbook.checking import (
    BrokenRule,
    Raised,
    blame_answer,
    compare,
    describe,
    fresh_traces,
    listing,
    require,
    require_no_callback,
)
from jaxbook.programs import measure_jaxpr

KEYS = 20_000
FALSE_ALARM = 1e-12

RULE = (
    "It works under `vmap` over keys. The same key gives the same result, and another key another. It is "
    f"judged by its statistics over {KEYS:,} keys, never by its digits."
)

ONE_USE = "No key is used in more than one of the three ways: to draw, to split, or to fold numbers into."

_USES = {"random_bits": "draws from", "random_split": "splits", "random_fold_in": "folds a number into"}

_USE_THE_KEY = "Make every draw with `jax.random`, from `key` or from keys derived from it."

ADVICE = {
    Raised.matching("SeedSequence|PRNGKey dtype cannot be converted|TracerArrayConversionError"): "NumPy "
    f"cannot use a key or a traced array, so compute with `jnp`. {_USE_THE_KEY}",
    Raised.matching(r"`int` function|item\(\) method"): "The key, the other arrays and every draw are "
    f"traced, so none can become a Python number. {_USE_THE_KEY}",
    Raised.matching("UnexpectedTracerError"): "A traced value was kept after its call had ended. Do you "
    f"store a key between calls? {_USE_THE_KEY}",
    Raised.matching("accepts a single key"): "A sampler takes one key, and so do `split` and `fold_in`. "
    "Unpack the keys, `vmap` over them, or give one key a `shape`.",
    Raised.matching(
        "not accept dtypes? key"
    ): "Keys allow no arithmetic. Make new ones with `split` or `fold_in`.",
}
"""For `Exercise(advice=)`: the errors that any exercise on keys can meet."""

# A float32 uniform is exactly 0 once in 2²³ draws, and then −log(u) or ceil(6u) leaves its range.
_STRAY = 2.0**-20
_FINE = (0.001, 0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 0.999)
_COARSE = (0.25, 0.5, 0.75)


def _stats() -> Any:
    import scipy.stats  # Slow to import, and listing the book's exercises does not need it.

    return scipy.stats


@cache
def law(name: str, *args: Any, **kwargs: Any) -> Any:
    """The distribution `scipy.stats.<name>(...)`."""
    return getattr(_stats(), name)(*args, **kwargs)


def surprising(counts: Any, total: int, chances: Any) -> np.ndarray:
    """Whether each count of successes in `total` trials lies in the far tails of its binomial."""
    binomial = _stats().binom
    tails = binomial.cdf(counts, total, chances), binomial.sf(counts - 1, total, chances)
    return np.minimum(*tails) < FALSE_ALARM / 2


def repeats(results: np.ndarray) -> np.ndarray:
    """Pairs of positions whose rows of `results`, with a column for each key, are equal. Earliest first."""
    order = np.lexsort(results.T)
    ties = np.flatnonzero((results[order[1:]] == results[order[:-1]]).all(axis=1))
    pairs = np.stack([order[ties], order[ties + 1]], axis=1)
    return pairs[np.argsort(pairs[:, 0])]


@dataclass(frozen=True)
class Sample:
    """What an answer returned for each seed. Every leaf of `results` has one row for each."""

    subject: str
    inputs: Mapping[str, str]
    seeds: np.ndarray
    results: Any

    def returned(self, row: int) -> str:
        """The text of one key's result."""
        return describe(jax.tree.map(lambda leaf: leaf[row], self.results))

    def example(self, row: int = 0, **more: str) -> str:
        """One call, as a listing that the learner can repeat."""
        key = f"jax.random.key({self.seeds[row]})"
        return listing({"key": key, **self.inputs, "returned": self.returned(row), **more})

    def require_all(self, holds: np.ndarray, complaint: str, advice: str) -> None:
        """Fail the answer, showing the first key for which `holds` is false."""
        if not holds.all():
            raise BrokenRule(f"{self.subject} {complaint}", self.example(int(holds.argmin())), advice=advice)


class Experiment:
    """Runs `call(key, **inputs)` for `KEYS` keys from `rng`, the same keys in every run.

    The inputs are traced. `fixed` holds the text of any other arguments, for the feedback.
    """

    def __init__(self, name: str, call: Callable[..., Any], rng: np.random.Generator, **fixed: str) -> None:
        self._subject, self._fixed = f"`{name}`", fixed
        self._call = lambda key, inputs: call(key, **inputs)
        self._seeds = rng.choice(2**31, KEYS, replace=False)
        # The data of each jax.random.key(seed). Bare, so that JAX's reuse checker allows a second run.
        self._words = np.stack([np.zeros_like(self._seeds), self._seeds], axis=1).astype(np.uint32)
        self._key = jax.eval_shape(_wrap, self._words[0])
        self._compiled: Any = None

    def require_shapes(self, expected: Any, *others: Any, **inputs: Any) -> None:
        """The result must have the structure and shapes of `expected`, or of one of the `others`."""
        with self._blame(inputs):
            require_no_callback(self._call, self._key, inputs)
            outline = jax.eval_shape(self._call, self._key, inputs)
        actual = jax.tree.map(_zeros, outline)
        forms = [jax.tree.map(np.zeros_like, form) for form in (expected, *others)]
        differences = [compare(actual, form, rtol=0, atol=0) for form in forms]
        if all(differences):
            alike = [isinstance(form, np.ndarray) == isinstance(actual, np.ndarray) for form in forms]
            nearest = differences[0 if actual is None else int(np.argmax(alike))]
            assert nearest is not None
            raise replace(nearest, subject=self._subject, inputs=self._shown(inputs), shows_arrays=False)

    def largest(self, **inputs: Any) -> tuple[int, ...]:
        """The shape of the largest array that the answer makes for one key."""
        with self._blame(inputs):
            return measure_jaxpr(self._call, self._key, inputs).largest

    def require_one_use(self, **inputs: Any) -> None:
        """Enforce `ONE_USE` wherever one variable of the traced program shows that it is broken.

        JAX's reuse checker would refuse right answers, such as one that takes `keys[t]` in a loop.
        """
        try:
            with jax.disable_jit():  # Opens up calls and loops, so that a key stays one variable.
                program = jax.make_jaxpr(lambda *args: self._call(*args))(self._key, inputs)
        except Exception:  # Some right loops work only when compiled, such as a `scan` of no steps.
            return
        first_use: dict[Any, str] = {}
        for equation in program.eqns:
            if use := _USES.get(equation.primitive.name):
                earlier = first_use.setdefault(id(equation.invars[0]), use)
                require(
                    use == earlier,
                    f"The statistics are right, but {self._subject} {earlier} a key and then {use} that "
                    "same key.",
                    advice="Whether that does harm depends on how the samplers and `split` are written. "
                    "Split first, and give each child one job. A key that a loop carries to its next step "
                    "has that job already.",
                )

    def explore(self, **batches: np.ndarray) -> np.ndarray:
        """The results for each row of the inputs, with a last axis for two keys that `run` never uses.

        A test that is chosen by looking at these therefore keeps its chance of a false alarm.
        """
        with self._blame({name: batch[0] for name, batch in batches.items()}):
            compiled = self._jit(in_axes=(None, 0))
            return np.stack([compiled(np.array([1, i], np.uint32), batches) for i in (0, 1)], axis=-1)

    def run_more(self, times: int, **inputs: Any) -> list[Any]:
        """After `run`, the results for `times` further sets of `KEYS` keys. It compiles nothing new."""
        with self._blame(inputs):
            sets = (self._words + np.array([2 + i, 0], np.uint32) for i in range(times))
            return [jax.tree.map(np.asarray, self._compiled(words, inputs)) for words in sets]

    def run(self, **inputs: Any) -> Sample:
        """The results. The first run also requires that the key, and nothing else, makes them vary."""
        with self._blame(inputs):
            if self._compiled is not None:
                return self._sample(self._compiled, inputs)
            # Tracing freezes whatever comes from outside the key, so two fresh traces then differ.
            self._compiled = self._jit()
            earlier = self._compiled.lower(self._words, inputs)
            with fresh_traces():
                later = self._jit().lower(self._words, inputs)
            differs = later.as_text() != earlier.as_text()
            sample = self._sample(self._compiled, inputs)
            if differs:
                self._require_repeats(self._sample(later.compile(), inputs), sample)
            self._require_varies(sample, inputs)
        return sample

    def _jit(self, in_axes: tuple[int | None, int | None] = (0, None)) -> Any:
        # The random generator's code is slow to optimise, and this program runs only once or twice.
        # XLA's GPU backend does not support unoptimised code.
        options = {"xla_backend_optimization_level": 0} if jax.default_backend() == "cpu" else None
        each = jax.vmap(lambda words, inputs: self._call(_wrap(words), inputs), in_axes=in_axes)
        return jax.jit(each, compiler_options=options)

    def _sample(self, compiled: Any, inputs: dict[str, Any]) -> Sample:
        results = jax.tree.map(np.asarray, compiled(self._words, inputs))
        return Sample(self._subject, self._shown(inputs), self._seeds, results)

    def _require_repeats(self, first: Sample, second: Sample) -> None:
        leaves = zip(jax.tree.leaves(first.results), jax.tree.leaves(second.results), strict=True)
        same = np.all([np.isclose(a, b, equal_nan=True).reshape(KEYS, -1).all(1) for a, b in leaves], axis=0)
        row = int(same.argmin())
        require(
            same.all(),
            f"{self._subject} gave two different results for the same key.",
            first.example(row, **{"and then": second.returned(row)}),
            advice="Some of its randomness comes from outside the key, as it does from NumPy's generator or "
            f"Python's `random`. `jit` would freeze that part at its first value. {_USE_THE_KEY}",
        )

    def _require_varies(self, sample: Sample, inputs: dict[str, Any]) -> None:
        leaves = jax.tree.leaves(sample.results)
        if any((leaf != leaf[0]).any() for leaf in leaves):
            return
        if "random_seed" in measure_jaxpr(self._call, self._key, inputs).primitives:
            cause = "It makes a key of its own from a fixed seed."
        else:
            cause = (
                "Does it draw nothing, use NumPy's generator with a fixed seed, or take a key from outside "
                "the function?"
            )
        raise BrokenRule(
            f"{self._subject} ignores its key: it returned the same for all {KEYS:,} keys.",
            sample.example(),
            advice=f"{cause} {_USE_THE_KEY}",
        )

    def _shown(self, inputs: dict[str, Any]) -> dict[str, str]:
        return self._fixed | {name: describe(value) for name, value in inputs.items()}

    def _blame(self, inputs: dict[str, Any]) -> Any:
        return blame_answer(self._subject, listing(self._shown(inputs)), jit=True)


def _wrap(words: jax.Array) -> jax.Array:
    return jax.random.wrap_key_data(words, impl="threefry2x32")


def _zeros(leaf: jax.ShapeDtypeStruct) -> Any:
    is_key = jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key)
    return jax.random.key(0) if is_key else np.zeros(leaf.shape)


@dataclass(frozen=True)
class Draw:
    """One random quantity: its value for each key, and the SciPy distribution that it should follow."""

    name: str
    values: np.ndarray
    distribution: Any
    mistakes: Sequence[tuple[Any, str]] = ()
    """Known wrong distributions, each with what to tell someone whose values fit it."""
    labels: Sequence[str] = ()
    """Words for the outcomes of a discrete distribution, from the lowest."""


def require_draws(
    sample: Sample,
    draws: Sequence[Draw],
    think: str,
    related: Callable[[int, int], str] | None = None,
    narrow: Callable[[int, int], Sample] | None = None,
) -> None:
    """Each draw must follow its distribution. Given `related`, every pair must also be independent.

    `think` is true of any wrong distribution. `related(i, j)` advises on draws i and j, where i < j.
    `narrow(i, j)` is a smaller sample to show for those two.
    """
    for draw in draws:
        if misfit := _misfit(draw):
            complaint, row = misfit
            known = (
                text for wrong, text in draw.mistakes if not _misfit(Draw(draw.name, draw.values, wrong))
            )
            if (draw.values == draw.values[0]).all():
                think = f"This part of the result is the same for every key. {think}"
            raise BrokenRule(
                f"In {sample.subject}, {draw.name} {complaint}",
                sample.example(row),
                advice=next(known, think),
            )
    if related and (dependence := _dependence(draws)):
        i, j, evidence = dependence
        raise BrokenRule(
            f"In {sample.subject}, {draws[i].name} and {draws[j].name} are not independent. {evidence}",
            (narrow(i, j) if narrow else sample).example(),
            advice=related(i, j),
        )


def _cells(draw: Draw, quantiles: Sequence[float]) -> tuple[Any, Any, list[str]]:
    """Sort the values into cells: a (keys, cells) table of membership, and each cell's chance and name."""
    values, distribution = draw.values, draw.distribution
    if hasattr(distribution, "pmf"):
        low, high = distribution.support()
        outcomes = np.arange(low, high + 1)
        labels = list(draw.labels) or [f"{x:g}" for x in outcomes]
        return values[:, None] == outcomes, distribution.pmf(outcomes), labels
    edges = distribution.ppf(quantiles)
    between = [f"between {a:.3g} and {b:.3g}" for a, b in zip(edges, edges[1:], strict=False)]
    names = [f"below {edges[0]:.3g}", *between, f"above {edges[-1]:.3g}"]
    member = np.searchsorted(edges, values)[:, None] == np.arange(len(names))
    return member, np.diff([0, *quantiles, 1]), names


def _misfit(draw: Draw) -> tuple[str, int] | None:
    """How the values depart from the distribution, with a row that shows it, or None if they fit."""
    values, distribution = draw.values, draw.distribution
    total, (low, high) = len(values), distribution.support()
    stray = ~(np.isfinite(values) & (low <= values) & (values <= high))
    if surprising(stray.sum(), total, _STRAY):
        row = int(stray.argmax())
        allowed = f"from {low:g} to {high:g}" if np.isfinite(high) else f"at least {low:g}"
        return f"was {values[row]:.4g}, expected {allowed if np.isfinite(low) else 'a finite number'}.", row
    member, chances, names = _cells(draw, _FINE)
    counts = member.sum(axis=0)
    if not surprising(counts, total, chances).any():
        return None
    worst = int(np.argmax(abs(counts - total * chances) / np.sqrt(chances * (1 - chances))))
    complaint = (
        f"was {names[worst]} for {counts[worst]:,} of {total:,} keys, "
        f"expected about {total * chances[worst]:,.0f}."
    )
    if not hasattr(distribution, "pmf"):
        kept = values[~stray]
        complaint += (
            f" Its mean was {kept.mean():.3g} and its standard deviation {kept.std():.3g}, "
            f"expected {distribution.mean():.3g} and {distribution.std():.3g}."
        )
    return complaint, int(member[:, worst].argmax())


def _dependence(draws: Sequence[Draw]) -> tuple[int, int, str] | None:
    """The first pair of draws whose cells coincide too often or too seldom, and the evidence."""
    total = len(draws[0].values)
    members, chances, names = zip(*(_cells(draw, _COARSE) for draw in draws), strict=True)
    owner = np.repeat(np.arange(len(draws)), [len(each) for each in names])
    member, chance = np.hstack(members).astype(np.float32), np.concatenate(chances)
    left, right = np.nonzero(owner[:, None] < owner)
    counts, both = (member.T @ member)[left, right].astype(int), chance[left] * chance[right]
    failed = np.flatnonzero(surprising(counts, total, both))
    if not failed.size:
        return None
    at = min(failed, key=lambda at: (owner[left[at]], owner[right[at]], -abs(counts[at] - total * both[at])))
    i, j = int(owner[left[at]]), int(owner[right[at]])
    if np.isclose(draws[i].values, draws[j].values, atol=1e-3 * draws[i].distribution.std()).all():
        return i, j, f"They were equal for all {total:,} keys."
    ranks = _stats().spearmanr(draws[i].values, draws[j].values).statistic
    if abs(ranks) > 0.99:
        return (
            i,
            j,
            f"They moved in step: over {total:,} keys their rank correlation was {ranks:.2f}, expected 0.",
        )
    name = [text for each in names for text in each]
    event = f"{draws[i].name} was {name[left[at]]} while {draws[j].name} was {name[right[at]]}"
    expected = f"Independent draws would do that about {total * both[at]:,.0f} times."
    return i, j, f"For {counts[at]:,} of {total:,} keys, {event}. {expected}"
