"""Exercises for the performance chapter. None of them reads a real clock: they count work instead."""

import itertools
import math
from collections.abc import Callable, Iterator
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
    logarithmic_size,
    no_large_intermediate,
    no_loop,
    require,
)
from jaxbook.checking.techniques import trace_answer
from jaxbook.programs import Operation

from ._stopwatch import judge_stopwatch

Rng = np.random.Generator


def _steps(operation: Operation) -> float:
    """Roughly how much arithmetic one operation does, from its shapes."""
    sizes = [math.prod(shape) for shape in operation.inputs + operation.outputs]
    if operation.name == "conv_general_dilated":
        return sizes[1] * sizes[2]
    if operation.name == "dot_general":
        return math.sqrt(math.prod(sizes))
    return max(sizes, default=1)


def _little_work(rule: str, args: Callable[[], list[Any]], limit: int, direct: str, think: str) -> Technique:
    def test(answer: Any, _: Rng) -> None:
        operations = trace_answer(answer, args()).operations
        worst = max(operations, key=_steps)
        require(
            _steps(worst) < limit,
            f"The values are right, but it does as much work as {direct}.",
            f"On a large input, one `{worst.name}` takes about {_steps(worst):,.0f} steps.",
            advice=think,
        )

    return Technique(rule, test)


def _few_loops(
    rule: str, args: Callable[[], list[Any]], most: int, think: str, call: Any = None
) -> Technique:
    def test(answer: Any, _: Rng) -> None:
        used = trace_answer(answer, args(), call).primitives
        loops = used["while"] + used["scan"]
        found = "a sequential loop" if loops == 1 else f"{loops} sequential loops"
        require(loops <= most, f"The values are right, but the program has {found}.", advice=think)

    return Technique(rule, test)


seconds_per_call = Exercise(
    "seconds_per_call",
    level=1,
    task="""
        Repair this stopwatch. It should return the typical time of a call to `fn(x)` once compilation is
        over: the median of `repeats` calls, each timed until its result is ready. The result may be a
        pytree, and `x` may still be on its way. Read the time from `clock()`, as you would from
        `time.perf_counter()`. The check passes in a simulated clock and device, so a busy machine cannot
        fail you. Its arrays can only be waited for.
    """,
    starter="""
        def seconds_per_call(fn, x, repeats, clock):
            start = clock()
            for _ in range(repeats):
                fn(x)
            return (clock() - start) / repeats
    """,
    hints=[
        "Three things are wrong. What is special about the first call? When does `fn` return? And what "
        "does one interrupted call do to a mean?",
        "Make one call that is not timed, and wait for it. Then read the clock before and after each later "
        "call.",
        "`jax.block_until_ready(fn(x))` waits for every leaf of the result. Take `np.median` of the times.",
    ],
    techniques=[
        Technique(
            "It makes one untimed call and `repeats` timed ones, waits for each without copying its "
            "result, and returns their median time.",
            judge_stopwatch,
        )
    ],
    advice={
        "no attribute 'block_until_ready'": "Only an array has that method. The function "
        "`jax.block_until_ready` takes any pytree.",
        "_Result": "The simulated arrays have no values. All that you can do with one is wait for it.",
    },
    solution=Solution(
        code="""
            def seconds_per_call(fn, x, repeats, clock):
                jax.block_until_ready(fn(x))
                times = []
                for _ in range(repeats):
                    start = clock()
                    jax.block_until_ready(fn(x))
                    times.append(clock() - start)
                return np.median(times)
        """,
        why="""
            The first call takes the compilation. Waiting for it also empties the device's queue, so that no
            earlier work is charged to the next call. `jax.block_until_ready` accepts any pytree, whereas
            the method of that name needs an array.
        """,
        other_way="""
            def seconds_per_call(fn, x, repeats, clock):
                finished = []
                for _ in range(repeats + 1):
                    jax.block_until_ready(fn(x))
                    finished.append(clock())
                return np.median(np.diff(finished))
        """,
        contrast="Note when each call finishes. The gaps between those times leave out the first call by "
        "themselves.",
    ),
)


def _traffic_cases(rng: Rng) -> Iterator[Case]:
    def case(
        text: str, fn: Callable[..., Any], x: Any, described: str, result_bytes: int, **more: Any
    ) -> Case:
        return Case(fn=Arg(fn, result_bytes, text), x=Arg(x, x, described), **more)

    n = int(rng.integers(5, 1000))
    yield case("lambda x: x[:2]", lambda x: x[:2], jnp.ones(3, "float32"), "float32[3]", 8)
    yield case(
        'lambda x: (x > 0, x.max(axis=0).astype("float32"))',
        lambda x: (x > 0, x.max(axis=0).astype("float32")),
        jnp.ones((n, 3), "int16"),
        f"int16[{n}, 3]",
        3 * n + 12,
    )
    yield case(
        'lambda x: x["gain"] * x["signal"]',
        lambda x: x["gain"] * x["signal"],
        {
            name: jax.ShapeDtypeStruct(shape, "float32")
            for name, shape in (("gain", ()), ("signal", (n, 10**12)))
        },
        f'{{"gain": float32[], "signal": float32[{n}, 10**12]}}, as ShapeDtypeStructs',
        4 * n * 10**12,
    )


def _bytes_in(x: Any) -> int:
    return sum(math.prod(leaf.shape) * np.dtype(leaf.dtype).itemsize for leaf in jax.tree.leaves(x))


least_traffic = Exercise(
    "least_traffic",
    level=1,
    task="""
        Estimate the floor of a job before you run it. Return, as an integer, the bytes in `x` plus the bytes
        in `fn(x)`. Each may be any pytree of arrays, of any dtypes. The leaves of `x` may also be
        `jax.ShapeDtypeStruct`s, for a job that is too large for any machine, so you cannot run `fn`.
    """,
    starter="""
        def least_traffic(fn, x):
            ...
    """,
    hints=[
        "Which step of `jit` knows the shapes of the results, but computes nothing?",
        "`jax.eval_shape(fn, x)` gives a pytree of shapes and dtypes. `jax.tree.leaves` lists the leaves "
        "of any pytree.",
        "Add up `leaf.size * leaf.dtype.itemsize` over the leaves of `(x, jax.eval_shape(fn, x))`.",
    ],
    values=[
        Values(
            _traffic_cases,
            lambda fn, x: fn + _bytes_in(x),
            jit=False,
            rtol=0,
            atol=0,
            think="Count every leaf of the input and of the result: its number of entries, times the bytes "
            "in its dtype.",
            mistakes=[
                Mistake(lambda fn, x: _bytes_in(x), "That is what is read. The result must be written too."),
                Mistake(lambda fn, x: fn, "That is what is written. The input must be read too."),
                Mistake(lambda fn, x: 2 * _bytes_in(x), "The result need not be as large as the input."),
            ],
        )
    ],
    advice={
        "nbytes": "A `ShapeDtypeStruct` has `.size` and `.dtype.itemsize`, but no `.nbytes`.",
        "ShapeDtypeStruct|RESOURCE_EXHAUSTED|MemoryError": "This input has no values, and would not fit in "
        "memory. `jax.eval_shape` finds the result's shapes without running anything.",
    },
    solution=Solution(
        code="""
            def least_traffic(fn, x):
                leaves = jax.tree.leaves((x, jax.eval_shape(fn, x)))
                return sum(leaf.size * leaf.dtype.itemsize for leaf in leaves)
        """,
        why="""
            `eval_shape` traces `fn` and stops there. A tuple of two pytrees is a pytree, so one sum covers
            both. Divide by the bytes a second that a copy achieves, and you have the floor of a job that
            needs all of its input.
        """,
        other_way="""
            def least_traffic(fn, x):
                program = jax.make_jaxpr(fn)(x)
                types = [*program.in_avals, *program.out_avals]
                return sum(each.size * each.dtype.itemsize for each in types)
        """,
        contrast="A jaxpr lists the type of each input and output, already flattened.",
    ),
)


def _filter_grid(grid: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    height, width = kernel.shape
    result = np.zeros((len(grid) - height + 1, grid.shape[1] - width + 1))
    for i, j in np.ndindex(result.shape):
        result[i, j] = (grid[i : i + height, j : j + width] * kernel).sum()
    return result


def _grid_cases(rng: Rng) -> Iterator[Case]:
    yield Case(grid=np.arange(9.0).reshape(3, 3), kernel=np.array([[1.0, 10.0], [0.0, 100.0]]))
    yield Case(grid=rng.normal(size=(4, 6)), kernel=rng.normal(size=(1, 1)))
    yield Case(grid=rng.normal(size=(3, 9)), kernel=rng.normal(size=(3, 4)))


def _test_only_slices(answer: Any, _: Rng) -> None:
    used = trace_answer(answer, [floats(300, 200), floats(3, 3)]).primitives
    require(
        "conv_general_dilated" not in used and "fft" not in used,
        "The values are right, but it calls a library's convolution or an FFT.",
        advice="The compiler cannot fuse through those. Multiply shifted slices by numbers, and add them up.",
    )


filter_grid = Exercise(
    "filter_grid",
    level=2,
    task="""
        The sensors under the deck form a grid, of shape (m, n). Slide a small `kernel`, of shape (h, w), over
        it without flipping, and return the sum of the products at each place where it fits: shape
        (m − h + 1, n − w + 1). Write it so that the compiler can fuse it into one pass.
    """,
    starter="""
        def filter_grid(grid, kernel):
            ...
    """,
    hints=[
        "Which entries of the grid does `kernel[0, 0]` ever multiply? And `kernel[1, 2]`?",
        "Each tap multiplies one rectangle of the grid, which has the shape of the result.",
        "Loop in Python over the taps (i, j), and add up `kernel[i, j] * grid[i : i + rows, j : j + "
        "columns]`.",
    ],
    values=[
        Values(
            _grid_cases,
            _filter_grid,
            think="Entry [i, j] of the result is the sum of `grid[i : i + h, j : j + w] * kernel`.",
            mistakes=[
                Mistake(
                    lambda grid, kernel: _filter_grid(grid, kernel[::-1, ::-1]), "The kernel is flipped."
                ),
                Mistake(lambda grid, kernel: _filter_grid(grid, kernel.T), "The kernel is transposed."),
            ],
        )
    ],
    techniques=[
        constant_size("rows of the grid", lambda m: [floats(m, 5), floats(2, 2)]),
        constant_size("columns of the grid", lambda n: [floats(5, n), floats(2, 2)]),
        _few_loops(
            "It has no sequential JAX loop.",
            lambda: [floats(300, 200), floats(3, 3)],
            0,
            "Each step of a compiled loop is a pass of its own. A Python loop over the taps is unrolled, "
            "and fuses.",
        ),
        Technique("It calls no convolution routine and no FFT.", _test_only_slices),
        no_large_intermediate(
            "an array of all the windows (twice the size of the grid, or more)",
            lambda: [floats(300, 200), floats(3, 3)],
            elements=2 * 300 * 200,
            think="Add each tap's product into a running total, and keep no stack of them.",
        ),
    ],
    solution=Solution(
        code="""
            def filter_grid(grid, kernel):
                rows, columns = grid.shape[0] - kernel.shape[0] + 1, grid.shape[1] - kernel.shape[1] + 1
                return sum(
                    kernel[i, j] * grid[i : i + rows, j : j + columns] for i, j in np.ndindex(kernel.shape)
                )
        """,
        why="""
            The Python loop is over the taps, which are few and known while tracing. It leaves a chain of
            slices, products and sums, and the compiler fuses those into one loop over the result.
        """,
        other_way="""
            def filter_grid(grid, kernel):
                h, w = kernel.shape
                total = sum(kernel[i, j] * jnp.roll(grid, (-i, -j), (0, 1)) for i, j in np.ndindex(h, w))
                return total[: grid.shape[0] - h + 1, : grid.shape[1] - w + 1]
        """,
        contrast="Shift the whole grid for each tap, and at the end cut off the edges, which have wrapped "
        "round.",
    ),
)


def _totals(counts: np.ndarray, width: int) -> np.ndarray:
    return np.array([counts[max(0, i - width + 1) : i + 1].sum() for i in range(len(counts))])


def _totals_cases(rng: Rng) -> Iterator[Case]:
    yield Case(counts=np.array([1, 20, 300, 4000]), width=2)
    yield Case(
        counts=np.array([2**24, 1, 1, 1]),
        width=1,
        think="A window of 1 gives the counts back. Keep them as integers: float32 cannot add 1 to 2²⁴.",
    )
    yield Case(counts=rng.integers(1, 9, 4), width=9, think="This window is longer than the whole record.")
    yield Case(counts=rng.integers(0, 50, 300), width=int(rng.integers(20, 200)))


_REUSE = "Two neighbouring windows share all but two of their entries. What would you need to know only once?"

recent_totals = Exercise(
    "recent_totals",
    level=2,
    task="""
        `counts`, integers of shape (n,), holds the axles that crossed in each second. Return, with shape
        (n,), how many crossed in the last `width` seconds, the present one included. Near the start, count
        the seconds that there are. `width` is at least 1, may exceed n, and is traced. The best tuning is
        less work: make a wide window cost no more than a narrow one.
    """,
    starter="""
        def recent_totals(counts, width):
            ...
    """,
    hints=[
        "If you knew the total so far at every second, how would you find the total between two of them?",
        "Take `jnp.cumsum`, and subtract its value `width` seconds earlier. What is that value before the "
        "start?",
        "With `earlier = jnp.arange(n) - width`, subtract `jnp.where(earlier >= 0, so_far[earlier], 0)`.",
    ],
    values=[
        Values(
            _totals_cases,
            _totals,
            rtol=0,
            atol=0,
            think="Entry i is the sum of `counts[i - width + 1]` to `counts[i]`, leaving out positions "
            "before 0.",
            mistakes=[
                Mistake(
                    lambda counts, width: _totals(counts, width + 1), "Each window is one second too long."
                ),
                Mistake(
                    lambda counts, width: counts.cumsum() - np.roll(counts.cumsum(), width),
                    "Near the start the position is negative, and so counts from the end of the array.",
                ),
                Mistake(
                    lambda counts, width: (
                        counts.cumsum() - counts.cumsum()[np.maximum(np.arange(len(counts)) - width, 0)]
                    ),
                    "Near the start there is nothing to subtract, but you took away the first count.",
                ),
            ],
        )
    ],
    advice={
        "IndexError|ConcretizationTypeError|TracerIntegerConversionError|Shapes must be": "`width` is "
        "traced, so "
        "it cannot set the length of a slice, a kernel or a loop. It can be added to an array of positions."
    },
    techniques=[
        logarithmic_size("seconds", lambda n: [ints(n), ints()], think=_REUSE),
        _few_loops("It has no sequential JAX loop.", lambda: [ints(1000), ints()], 0, _REUSE),
        _little_work(
            "No operation does work that grows as n × n.",
            lambda: [ints(100_000), ints()],
            10**8,
            "adding up every window separately",
            _REUSE,
        ),
    ],
    solution=Solution(
        code="""
            def recent_totals(counts, width):
                so_far = jnp.cumsum(counts)
                earlier = jnp.arange(len(counts)) - width
                return so_far - jnp.where(earlier >= 0, so_far[earlier], 0)
        """,
        why="""
            A window's total is the difference of two running totals, whatever its width. With integers that
            is exact. With floats, take care: the running total grows, and the difference of two large
            numbers keeps few digits.
        """,
        other_way="""
            def recent_totals(counts, width):
                changes = counts.at[jnp.arange(len(counts)) + width].subtract(counts, mode="drop")
                return jnp.cumsum(changes)
        """,
        contrast="Record each count as it enters the window and as it leaves, and add up those changes.",
    ),
)


def _echo_cases(rng: Rng) -> Iterator[Case]:
    yield Case(signal=np.array([0.0, 1, 2, 3, 5]), kernel=np.array([1.0, 10.0]))
    yield Case(signal=rng.normal(size=6), kernel=rng.normal(size=6))
    yield Case(
        signal=np.array([1.0, -2.0, 3.0]),
        kernel=np.array([2.0]),
        think="With one tap, every position counts.",
    )
    yield Case(signal=rng.normal(size=301), kernel=rng.normal(size=120))


def _test_real(answer: Any, _: Rng) -> None:
    dtype = jax.eval_shape(lambda *xs: answer(*xs), floats(5), floats(2)).dtype
    require(
        dtype.kind != "c",
        f"The values are right, but they have the dtype {dtype}.",
        advice="`ifft` returns complex numbers. Take `.real`, or use `rfft` and `irfft`.",
    )


_TRANSFORM = "A Fourier transform turns all those sums of products into one product for each frequency."

long_correlation = Exercise(
    "long_correlation",
    level=3,
    task="""
        Return the sliding dot products of `signal` (n,) with `kernel` (k,), unflipped: n − k + 1 real
        numbers, where 1 ≤ k ≤ n. Use Fourier transforms from `jnp.fft`, and this fact. Pad the kernel with
        zeros to length n. Multiply the signal's transform by the complex conjugate (`.conj()`) of the
        kernel's, and transform back. You get the sliding dot products at all n positions, where a window
        that runs off the end wraps round to the start.
    """,
    starter="""
        def long_correlation(signal, kernel):
            ...
    """,
    hints=[
        "Which of the n positions have windows that do not wrap?",
        "`jnp.fft.rfft(kernel, n)` pads and transforms real numbers, and `jnp.fft.irfft` goes back.",
        "Give `irfft` the length n too, or it guesses an even one. Keep the first n − k + 1 results.",
    ],
    values=[
        Values(
            _echo_cases,
            lambda signal, kernel: np.array(
                [signal[i : i + len(kernel)] @ kernel for i in range(len(signal) - len(kernel) + 1)]
            ),
            atol=1e-3,
            think="Entry i is `signal[i : i + k] @ kernel`. Check the conjugate, the length of each "
            "transform "
            "(`irfft` guesses an even one unless you tell it), and which positions you keep.",
            mistakes=[
                Mistake(
                    lambda signal, kernel: np.abs(np.correlate(signal, kernel)),
                    "You took the absolute value, which loses the sign.",
                ),
                Mistake(
                    lambda signal, kernel: np.convolve(signal, kernel, "valid"), "The kernel is flipped."
                ),
            ],
        )
    ],
    techniques=[
        Technique("The result has a real dtype.", _test_real),
        no_loop("taps", lambda k: [floats(2 * k), floats(k)], think=_TRANSFORM),
        _little_work(
            "No operation does work that grows as n × k.",
            lambda: [floats(200_000), floats(50_000)],
            10**8,
            "taking every dot product separately",
            _TRANSFORM,
        ),
    ],
    solution=Solution(
        code="""
            def long_correlation(signal, kernel):
                n = len(signal)
                spectrum = jnp.fft.rfft(signal) * jnp.fft.rfft(kernel, n).conj()
                return jnp.fft.irfft(spectrum, n)[: n - len(kernel) + 1]
        """,
        why="""
            Three transforms cost about n log n steps each, whatever k is. The price is that every sample
            touches every result: rounding errors are relative to the largest values, and one NaN spoils
            them all.
        """,
        other_way="""
            def long_correlation(signal, kernel):
                return jax.scipy.signal.fftconvolve(signal, kernel[::-1], mode="valid")
        """,
        contrast="JAX has this method ready made, for the kind of convolution that flips its kernel.",
    ),
)


def _hold(samples: np.ndarray, jump: float) -> np.ndarray:
    for t in range(1, len(samples)):
        for sensor in range(samples.shape[1]):
            if abs(samples[t, sensor] - samples[t - 1, sensor]) > jump:
                samples[t, sensor] = samples[t - 1, sensor]
    return samples


def _hold_all_at_once(samples: np.ndarray, jump: float) -> np.ndarray:
    before = np.concatenate([samples[:1], samples[:-1]])
    return np.where(np.abs(samples - before) > jump, before, samples)


def _spike_cases(rng: Rng) -> Iterator[Case]:
    yield Case(samples=np.array([[5.0], [6], [50], [7], [9]]), jump=2.0)
    yield Case(samples=np.array([[9.0, -9.0]]), jump=1.0)
    yield Case(samples=rng.integers(-8, 9, (30, 3)) / 2, jump=2.5)


hold_spikes = Exercise(
    "hold_spikes",
    level=2,
    task="""
        This Numba function removes electrical spikes from `samples`, of shape (time, sensors), with at
        least one row.

        ```python
        @numba.njit
        def hold_spikes(samples, jump):
            for t in range(1, len(samples)):
                for sensor in range(samples.shape[1]):
                    if abs(samples[t, sensor] - samples[t - 1, sensor]) > jump:
                        samples[t, sensor] = samples[t - 1, sensor]
            return samples
        ```

        The starter is a port to JAX that runs fast and gives different numbers. Make it give the same ones.
    """,
    starter="""
        def hold_spikes(samples, jump):
            before = jnp.concatenate([samples[:1], samples[:-1]])
            return jnp.where(jnp.abs(samples - before) > jump, before, samples)
    """,
    hints=[
        "When the Numba loop reads `samples[t - 1]`, is that always the value that it was given?",
        "Each step depends on the *result* of the one before, so time needs a loop. The sensors do not.",
        "`scan` over the rows, starting from `samples[0]`, and carry the last row that you put out.",
    ],
    values=[
        Values(
            _spike_cases,
            _hold,
            think="Each sample is compared with the previous entry of the result, and is replaced by it if "
            "they "
            "differ by more than `jump`. The first row never changes.",
            mistakes=[
                Mistake(
                    _hold_all_at_once,
                    "You compare each sample with the previous *input*. The Numba loop has already "
                    "repaired that one.",
                ),
                Mistake(
                    lambda samples, jump: _hold(np.vstack([0 * samples[:1], samples]), jump)[1:],
                    "The first row is compared with 0. It has nothing before it, so it is kept.",
                ),
            ],
        )
    ],
    techniques=[
        constant_size("time steps", lambda n: [floats(n, 3), floats()]),
        no_loop("sensors", lambda n: [floats(5, n), floats()]),
    ],
    solution=Solution(
        code="""
            def hold_spikes(samples, jump):
                def step(last, row):
                    kept = jnp.where(jnp.abs(row - last) > jump, last, row)
                    return kept, kept

                return jax.lax.scan(step, samples[0], samples)[1]
        """,
        why="""
            A loop that writes into the array that it reads has a hidden carry. In JAX you must name it.
            Each step handles a whole row, which lies together in memory.
        """,
        other_way="""
            def hold_spikes(samples, jump):
                def repair(t, samples):
                    spike = jnp.abs(samples[t] - samples[t - 1]) > jump
                    return samples.at[t].set(jnp.where(spike, samples[t - 1], samples[t]))

                return jax.lax.fori_loop(1, len(samples), repair, samples)
        """,
        contrast="Follow the Numba loop line by line, and carry the whole array. The compiler updates it "
        "in place.",
    ),
)


def _search(answer: Any, recording: jax.Array, limit: Any) -> Any:
    return answer(lambda i: recording[i], len(recording), limit)


def _search_in_python(answer: Any, recording: jax.Array, limit: Any) -> Any:
    """Run the answer's loops in Python, since a compiled loop that never ends cannot be stopped."""
    reads = itertools.count(1)

    def read(i: Any) -> jax.Array:
        require(
            next(reads) <= 100,
            f"`search_blocks` was stopped after 100 calls of `read`, on {len(recording)} blocks.",
            advice="Does the loop move on to the next block, and does it end if no sample is above the "
            "limit?",
        )
        return recording[i]

    with jax.disable_jit():
        return answer(read, len(recording), limit)


def _first_above(recording: np.ndarray, limit: float) -> int:
    return next((i for i, sample in enumerate(recording.ravel()) if sample > limit), -1)


def _search_cases(rng: Rng) -> Iterator[Case]:
    yield Case(recording=np.array([[2.0, 0, 1], [1, 5, 9], [7, 0, 0]]), limit=2.0)
    yield Case(recording=rng.uniform(0, 1, (3, 3)), limit=2.0, think="No sample is above this limit.")
    yield Case(recording=rng.uniform(3, 4, (3, 3)), limit=2.0)
    late = rng.uniform(-5, 1, (6, 16))
    late[-1, -1] = 3
    yield Case(recording=late, limit=2.0, think="Only the very last sample is above the limit.")
    samples, first = rng.uniform(-5, 1, late.size), rng.integers(16, 80)
    samples[first], samples[first + 1 :] = 3, samples[first + 1 :] + 5  # Higher ones follow the first.
    yield Case(recording=samples.reshape(late.shape), limit=2.0)


def _test_stops_early(answer: Any, rng: Rng) -> None:
    alarm, fetched = int(rng.integers(3, 9)), set()

    def read(i: Any) -> jax.Array:
        jax.debug.callback(lambda i: fetched.update(np.ravel(i).tolist()), i)
        return jnp.where(i >= alarm, 3.0, 0.0) * jnp.ones(4)

    jax.block_until_ready(jax.jit(lambda limit: answer(read, 50, limit))(2.0))
    jax.effects_barrier()
    require(
        max(fetched, default=0) <= alarm,
        f"The values are right, but with the first alarm in block {alarm} of 50, it went on to read "
        f"block {max(fetched, default=0)}.",
        advice="`vmap`, `lax.map`, `scan` and `fori_loop` visit every block. Which loop can stop? Read a "
        "block "
        "only once you know that you need it.",
    )


search_blocks = Exercise(
    "search_blocks",
    level=3,
    task="""
        Win back the early exit. A long recording comes in `count` blocks of one length, and `read(i)` gives
        block i, for a traced or plain integer i. Return the position, in the whole recording, of the first
        sample above `limit`, or −1 if there is none. Test each block all at once, and stop after the block
        that has the answer. `count` is a Python integer, at least 1. In the feedback, the rows of
        `recording` are the blocks.
    """,
    starter="""
        def search_blocks(read, count, limit):
            ...
    """,
    hints=[
        "Which of JAX's loops can stop early? What must it carry to know when?",
        "Carry the next block's number and the position found, which starts at −1. Go on while there is "
        "another block and nothing has been found.",
        "In the body, `above = read(i) > limit`. If `above.any()`, the position is `i * len(above) + "
        "above.argmax()`.",
    ],
    values=[
        Values(
            _search_cases,
            _first_above,
            call=call,
            jit=call is _search,
            rtol=0,
            atol=0,
            think="Count from the start of block 0, to the first sample that is strictly above the limit.",
            mistakes=[
                Mistake(
                    lambda recording, limit: _first_above(recording, limit) % recording.shape[1],
                    "Is that a position within one block? The answer counts from the start of block 0, and "
                    "is −1 if no sample is above the limit.",
                ),
                Mistake(
                    lambda recording, limit: _first_above(recording, limit - 1e-6),
                    "A sample that equals the limit is not above it.",
                ),
            ],
        )
        for call in (_search_in_python, _search)
    ],
    techniques=[
        constant_size("blocks", lambda n: [floats(n, 4), floats()], call=_search),
        constant_size("samples in a block", lambda n: [floats(3, n), floats()], call=_search),
        _few_loops(
            "Its only loop is over the blocks.",
            lambda: [floats(9, 100), floats()],
            1,
            "Compare a whole block with the limit at once, and let `argmax` find the first True.",
            call=_search,
        ),
        Technique("It reads no block after the one that has the answer.", _test_stops_early),
    ],
    solution=Solution(
        code="""
            def search_blocks(read, count, limit):
                def unfinished(state):
                    i, found = state
                    return (i < count) & (found < 0)

                def look(state):
                    i, _ = state
                    above = read(i) > limit
                    return i + 1, jnp.where(above.any(), i * len(above) + above.argmax(), -1)

                return jax.lax.while_loop(unfinished, look, (0, -1))[1]
        """,
        why="""
            Inside a block the work is regular, which suits the compiler and a GPU. Between blocks the loop
            can stop. It wastes at most one block, and pays the loop's overhead once a block and not once a
            sample.
        """,
        other_way="""
            def search_blocks(read, count, limit):
                def look(i):
                    above = read(i) > limit
                    return jnp.where(above.any(), i * len(above) + above.argmax(), -1)

                def step(i, found):
                    return jax.lax.cond(found < 0, look, lambda _: found, i)

                return jax.lax.fori_loop(0, count, step, -1)
        """,
        contrast="Take every step, but let `cond` skip the reading once the answer is known.",
    ),
)

EXERCISES = [
    seconds_per_call,
    least_traffic,
    filter_grid,
    recent_totals,
    long_correlation,
    hold_spikes,
    search_blocks,
]
