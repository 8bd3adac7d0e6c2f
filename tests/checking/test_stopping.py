"""`check` always comes back, and leaves the learner's session as it was."""

import dataclasses
import os
import signal
import threading
import time

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.lax import fori_loop, while_loop
from jupyter_client.manager import run_kernel

from jaxbook import check, solution
from jaxbook.checking import (
    Case,
    Exercise,
    Solution,
    Technique,
    TimedOut,
    Values,
    blame_answer,
    floats,
    no_loop,
)
from jaxbook.kernel import own_kernel
from jaxbook.programs import record_compilations

DOUBLE = Exercise(
    "double",
    level=1,
    task="Double each number.",
    starter="def double(xs): ...",
    hints=["Multiply."],
    values=[Values(lambda rng: [Case(xs=np.array([1.0, 2.0]))], lambda xs: 2 * xs)],
    techniques=[no_loop("numbers", lambda n: [floats(n)])],
    solution=Solution("double = lambda xs: 2 * xs", "Why.", "double = lambda xs: xs + xs", "Or."),
)


def spin(xs):
    return while_loop(lambda xs: xs.sum() < 100, jnp.sin, xs)


def in_python(xs):
    while True:
        try:
            xs = xs + 0
        except Exception:
            continue


def asleep(xs):
    while True:
        time.sleep(0.05)


ENDLESS = {
    "while_loop": spin,
    "jitted": jax.jit(spin),
    "batched": jax.vmap(jax.jit(spin)),
    "differentiated": lambda xs: jax.jvp(spin, (xs,), (xs,))[0],
    "inside a scan": lambda xs: fori_loop(0, 50, lambda _, xs: spin(xs), xs),
    "counter never moves": lambda xs: while_loop(lambda s: s[0] < 3, lambda s: (s[0], -s[1]), (0, xs))[1],
    "huge count": lambda xs: fori_loop(0, 2**31 - 1, lambda _, xs: jnp.sin(xs), xs),
    "right once stopped": lambda xs: 2 * xs + 0 * spin(xs),
    "only under jit": lambda xs: spin(xs) if isinstance(xs, jax.core.Tracer) else 2 * xs,
    "python": in_python,
    "asleep": asleep,
}


@pytest.mark.parametrize("answer", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_answer_fails_and_the_next_one_passes(answer):
    result = check(DOUBLE, answer, timeout=0.4)
    assert isinstance(result.failure, TimedOut)
    assert "did not finish" in result.message and "xs = [1, 2]" in result.message
    assert check(DOUBLE, lambda xs: 2 * xs).passed


def test_each_input_of_a_technique_has_its_own_time():
    def on_many_inputs(answer, rng):
        for _ in range(12):
            with blame_answer("`double`"):
                answer(np.ones(2))

    def slow(xs):
        time.sleep(0.1)
        return 2 * xs

    exercise = dataclasses.replace(DOUBLE, values=[], techniques=[Technique("It ends.", on_many_inputs)])
    assert check(exercise, slow, timeout=0.8).passed
    assert isinstance(check(exercise, spin, timeout=0.3).failure, TimedOut)


def test_an_endless_loop_that_was_compiled_before_the_check_is_stopped():
    answer = jax.jit(spin)
    assert answer(jnp.array([100.0, 2.0]))[0] == 100
    assert isinstance(check(DOUBLE, answer, timeout=0.4).failure, TimedOut)


def test_a_long_loop_that_ends_keeps_its_result_and_its_count_of_steps():
    def by_steps(xs):
        return while_loop(lambda s: s[0] <= 1023, lambda s: (s[0] + 1, s[1] + xs / 512), (0, 0 * xs))[1]

    assert check(DOUBLE, by_steps).passed


def test_the_learners_own_loops_are_left_as_they_were():
    answer = jax.jit(spin)
    check(DOUBLE, answer, timeout=0.4)
    assert "callback" not in answer.lower(jnp.ones(2)).as_text()


@pytest.mark.parametrize("name", ["ball_speeds", "prepare_total", "two_dice"])
def test_the_learners_functions_do_not_compile_again(name):
    model = jax.jit(lambda x: x + 1)
    model(1.0)
    namespace = {}
    exec(solution(name).code, namespace)
    assert check(name, namespace[name]).passed
    with record_compilations() as compiled:
        model(1.0)
    assert not compiled


def test_a_loop_body_follows_its_redefined_helper():
    factor = [3]

    def body(_, xs):
        return factor[0] * xs

    def answer(xs):
        return fori_loop(0, 1, body, xs)

    answer(jnp.ones(2))
    assert not check(DOUBLE, answer).passed
    factor[0] = 2
    assert check(DOUBLE, answer).passed


@pytest.mark.parametrize("timeout", [0, -1, "8", float("nan")])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(ValueError, match="positive number of seconds"):
        check(DOUBLE, spin, timeout=timeout)


@pytest.mark.skipif(os.name != "posix", reason="It sends itself a signal.")
@pytest.mark.parametrize("loop", [spin, in_python])
def test_ctrl_c_ends_a_check_with_one_line(loop, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores Ctrl-C.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def answer(xs):
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        return loop(xs)

    with pytest.raises(KeyboardInterrupt, match="The check of `double` was interrupted") as caught:
        check(DOUBLE, answer)
    assert caught.value.__context__ is None and len(caught.traceback) == 2


def test_a_notebook_survives_an_endless_answer_and_the_stop_button():
    setup = (
        "import jax\nfrom jaxbook import check\nprecious = 42\n"
        "def ball_speeds(v):\n    print('begun', flush=True)\n"
        "    return jax.lax.while_loop(lambda x: x.sum() < 1e9, jax.numpy.sin, v)"
    )
    with own_kernel(), run_kernel(kernel_name="python3") as client:

        def run(code, stop=False):
            shown = []

            def keep(message):
                content = message["content"]
                if stop and "begun" in content.get("text", ""):
                    threading.Timer(1, client.parent.interrupt_kernel).start()
                elif content.get("name") == "stderr" or "traceback" in content or "data" in content:
                    shown.extend(
                        content.get("traceback") or [content.get("text") or content["data"]["text/plain"]]
                    )

            client.execute_interactive(code, output_hook=keep, timeout=120)
            return shown

        assert run(setup) == []
        assert "did not finish" in run("check('0.1', ball_speeds, timeout=1)")[0]
        stopped = run("check('0.1', ball_speeds, timeout=60)", stop=True)
        assert stopped == ["The check of `ball_speeds` was interrupted."]
        assert run("precious + int(jax.numpy.ones(3).sum())") == ["45"]
