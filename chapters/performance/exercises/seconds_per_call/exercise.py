from jaxbook.chapters.performance._stopwatch import judge_stopwatch
from jaxbook.checking import Exercise, Raised, Technique

EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Repair this stopwatch. It should return the typical time of a call to `fn(x)` once compilation is
        over: the median of `repeats` calls, each timed until its result is ready. The result may be a
        pytree, and `x` may still be on its way. Read the time from `clock()`, as you would from
        `time.perf_counter()`. The check passes in a simulated clock and device, so a busy machine cannot
        fail you. Its arrays can only be waited for.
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
            "It makes exactly one untimed call, and waits for each result without copying it.",
            judge_stopwatch,
        )
    ],
    advice={
        Raised.matching("no attribute 'block_until_ready'"): "Only an array has that method. The function "
        "`jax.block_until_ready` takes any pytree.",
        Raised.matching(
            "_Result"
        ): "The simulated arrays have no values. All that you can do with one is wait for it.",
    },
)
