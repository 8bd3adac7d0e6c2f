"""The shared library: timing, programs, errors, devices and contents."""

import os
import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jaxbook import timing
from jaxbook.checking import floats
from jaxbook.contents import find_chapter
from jaxbook.errors import expect_error, summarise_error
from jaxbook.programs import count_traces, measure_jaxpr, scratch_bytes, show_jaxpr
from jaxbook.programs.counting import CompilerLog


def run_python(code, **env):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | env)
    assert done.returncode == 0, done.stderr
    return done


def test_importing_the_package_is_silent_and_loads_nothing_heavy():
    done = run_python("import sys, jaxbook, jaxbook.cli; assert not {'jax', 'matplotlib'} & set(sys.modules)")
    assert done.stdout + done.stderr == ""


def test_importing_the_rest_changes_no_setting():
    run_python(
        """if True:
        import jax, matplotlib, jaxbook
        settings = lambda: (dict(jax.config.values), {k: v for k, v in matplotlib.rcParams.copy().items()})
        matplotlib.use("agg")
        before = settings()
        import jaxbook.plots, jaxbook.timing
        jaxbook.exercises()
        changed = [k for old, new in zip(before, settings()) for k in old if old[k] != new[k]]
        assert not changed, changed
        """
    )


def test_several_devices_are_counted():
    code = "from jaxbook.devices import describe_devices; print(describe_devices())"
    assert "cpu (3 " in run_python(code, JAX_PLATFORMS="cpu", JAX_NUM_CPU_DEVICES="3").stdout


def test_an_unknown_chapter_suggests_the_nearest():
    with pytest.raises(ValueError, match="Did you mean 'vmap'"):
        find_chapter("vmpa")


def test_measure_times_the_wait_for_each_result(monkeypatch):
    clock = [0.0]
    waits = iter([9.0, 1.0, 2.0, 3.0, 4.0, 5.0])

    class Pending:
        def block_until_ready(self):
            clock[0] += next(waits)

    monkeypatch.setattr(timing.time, "perf_counter", lambda: clock[0])
    result = timing.measure(Pending, repeats=5, budget=100)
    assert (result.first, result.median, result.spread, result.compilation) == (9, 3, (2, 4), 0)
    assert repr(result) == "3 s a call (middle half of 5: 2 s to 4 s); first call 9 s (no compiling)"


def test_measure_keeps_compilation_apart():
    fn, x = jax.jit(lambda x: x * 7), jnp.ones(3)
    cold, warm = timing.measure(fn, x, repeats=3), timing.measure(fn, x, repeats=3)
    assert cold.compilation > 0 == warm.compilation
    assert not cold.recompiles


def test_measure_notices_a_function_that_always_compiles():
    result = timing.measure(lambda x: jax.jit(lambda y: y * 7)(x), jnp.ones(3), repeats=2)
    assert "later calls compiled too" in repr(result)


def test_measure_stops_when_its_budget_is_spent():
    assert len(timing.measure(lambda: 1, repeats=50, budget=0).runs) == 3


def test_nested_compilation_is_not_counted_twice():
    assert CompilerLog(spans=[(1, 2), (0, 3), (5, 6)]).seconds == 4


def test_a_counted_function_keeps_its_argument_names():
    counted = count_traces(lambda x, n: jnp.tile(x, n))
    fast = jax.jit(counted, static_argnames="n")
    assert [fast(1.0, n).size for n in (2, 2, 3)] == [2, 2, 3]
    assert counted.traces == 2


def test_size_sees_through_jit_and_unrolling():
    def chain(x):
        for _ in range(20):
            x = jnp.sin(x)
        return x

    def scanned(unroll):
        return lambda x: jax.lax.scan(lambda c, _: (jnp.sin(c), None), x, length=20, unroll=unroll)[0]

    assert measure_jaxpr(jax.jit(chain), 1.0).size == 20
    assert [measure_jaxpr(scanned(unroll), jnp.ones(2)).size for unroll in (1, 5, True)] == [2, 6, 21]


@given(st.integers(0, 30), st.integers(1, 4), st.integers(1, 5))
def test_loop_steps_match_python(stop, stride, inner):
    def nested(x):
        def body(state):
            return state[0] + stride, jax.lax.fori_loop(0, inner, lambda _, y: y + 1, state[1])

        return jax.lax.while_loop(lambda state: state[0] < stop, body, (0, x))

    assert measure_jaxpr(jax.jit(nested), 0.0).loop_steps == len(range(0, stop, stride)) * inner


def test_loop_steps_that_depend_on_data_are_unknown():
    assert measure_jaxpr(lambda x: jax.lax.while_loop(lambda y: y < 9, jnp.exp, x), 1.0).loop_steps is None


def test_scratch_bytes_counts_a_stored_intermediate():
    def cubed(x):
        return x @ x @ x

    assert scratch_bytes(cubed, floats(256, 256)) >= 256 * 256 * 4


def test_show_jaxpr_cuts_a_long_program(capsys):
    show_jaxpr(lambda x: [jnp.sin(x) for _ in range(50)], 1.0, max_lines=4)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 5
    assert "sin" in lines[1]
    assert "more lines" in lines[4]


@pytest.mark.parametrize(
    ("code", "complaint"),
    [("1", "ran without an error"), ("1 / 0", "got ZeroDivisionError"), ("int('x')", "mentions 'float'")],
)
def test_expect_error_fails_unless_it_gets_what_it_expects(code, complaint):
    with pytest.raises(AssertionError, match=complaint), expect_error(ValueError, "float"):
        eval(code)


def test_a_summary_holds_no_path_or_address():
    with pytest.raises(jax.errors.TracerBoolConversionError) as caught:
        jax.jit(lambda x: bool(x))(np.ones(()))
    assert __file__ in str(caught.value)
    assert __file__ not in summarise_error(caught.value, sentences=2)
    assert summarise_error(TypeError(repr(object()))) == "TypeError: <object object>"
