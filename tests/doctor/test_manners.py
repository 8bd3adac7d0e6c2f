"""How `diagnose` behaves, whatever it finds: what it leaves alone, what it costs and what it says."""

import builtins
import contextlib
import html
import inspect
import re
import subprocess
import sys
import textwrap
import warnings
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.extend.core import Primitive


def kinds(report):
    return [finding.kind for finding in report.findings]


def line_of(fn, text):
    lines, first = inspect.getsourcelines(fn)
    return first + next(n for n, line in enumerate(lines) if text in line)


def run_script(tmp_path, source):
    script = tmp_path / "script.py"
    script.write_text(textwrap.dedent(source), encoding="utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


@contextlib.contextmanager
def compilations():
    events = []

    def listen(event, duration, **details):
        if "/compile/" in event:
            events.append((event, details))

    jax.monitoring.register_event_duration_secs_listener(listen)
    try:
        yield events
    finally:
        jax.monitoring.unregister_event_duration_listener(listen)


# It leaves no trace.


def surroundings():
    name, words, *position = np.random.get_state()
    return {
        "config": dict(jax.config.values),
        "hooks": (sys.gettrace(), sys.getprofile(), sys.excepthook),
        "warnings": (list(warnings.filters), warnings.showwarning),
        "Primitive": dict(vars(Primitive)),
        "streams": (sys.stdout, sys.stderr),
        "functions": (print, jax.jit, jax.grad, jax.vmap, lax.scan, jnp.asarray, jax.random.normal),
        "NumPy's random state": (name, words.tolist(), position),
        "NumPy's error handling": np.geterr(),
    }


def ordinary(x):
    noise = jax.random.normal(jax.random.key(0), x.shape)
    return lax.scan(lambda total, v: (total + v, None), 0.0, jax.grad(jnp.linalg.norm)(x + noise))[0]


def draws_from_numpy(x):
    return jax.jit(lambda x: x + np.random.normal())(x)


def reads_past_the_end(x):
    return jax.jit(lambda x, i: x[i])(x, 7)


def branches_on_a_tracer(x):
    return jax.jit(lambda x: x if x[0] > 0 else -x)(x)


def raising(error, where):
    def fail(x):
        raise error

    return {
        "fn": lambda x: fail(x + 1),
        "jit": lambda x: jax.jit(fail)(x),
        "scan under grad": jax.grad(lambda x: lax.scan(lambda c, v: fail(c + v), 0.0, x)[0]),
    }[where]


each_place = pytest.mark.parametrize("where", ["fn", "jit", "scan under grad"])


@contextlib.contextmanager
def leaving_no_trace():
    x, traces = jnp.arange(3.0), []

    def double(x):
        traces.append(x.shape)
        return 2 * x

    compiled = jax.jit(double)
    compiled(x)
    before = surroundings()
    yield
    assert surroundings() == before
    with compilations() as events:
        result = compiled(x)
    assert not events
    assert result.tolist() == [0, 2, 4]
    for _ in range(2):
        assert compiled(np.ones(2)).dtype == jnp.float32
    assert traces == [(3,), (2,)]


@pytest.mark.parametrize("fn", [ordinary, draws_from_numpy, reads_past_the_end, branches_on_a_tracer])
def test_leaves_no_trace(fn, diagnose):
    with leaving_no_trace():
        diagnose(fn, jnp.ones(3))


@each_place
def test_leaves_no_trace_after_an_error(where, diagnose):
    with leaving_no_trace():
        report = diagnose(raising(LookupError("no such shelf"), where), jnp.ones(3))
    assert kinds(report) == ["other"]
    assert "no such shelf" in report.findings[0].message
    assert report.findings[0].line == line_of(raising, "raise error")


@each_place
def test_interruption_propagates_and_leaves_no_trace(where, diagnose):
    with leaving_no_trace(), pytest.raises(KeyboardInterrupt):
        diagnose(raising(KeyboardInterrupt, where), jnp.ones(3))


@each_place
def test_exit_is_reported_and_leaves_no_trace(where, diagnose):
    with leaving_no_trace():
        report = diagnose(raising(SystemExit(3), where), jnp.ones(3))
    assert kinds(report) == ["other"]
    assert "SystemExit" in report.findings[0].message


def count_run():
    builtins.runs += 1  # A library's module is the one place that `diagnose` does not put back.
    return builtins.runs


def test_interruption_of_a_later_run_propagates_and_leaves_no_trace(diagnose, monkeypatch):
    def fn(x, last):
        log.append(1)
        if count_run() == last:
            raise KeyboardInterrupt
        return jax.jit(lambda x: x - x[0])(x)

    for last in (1, 2, 3):
        log = []
        monkeypatch.setattr(builtins, "runs", 0, raising=False)
        with leaving_no_trace(), pytest.raises(KeyboardInterrupt):
            diagnose(fn, 1.7e9 + np.arange(3.0), last)
        assert log == [1]


def test_puts_back_a_debugger_and_settings_that_are_not_the_defaults(diagnose):
    def debugger(frame, event, arg):
        return None

    previous = sys.gettrace()
    sys.settrace(debugger)
    try:
        with jax.numpy_rank_promotion("warn"), jax.debug_infs(), leaving_no_trace():
            diagnose(ordinary, jnp.ones(3))
    finally:
        sys.settrace(previous)


def test_function_that_it_examined_is_not_compiled_again(diagnose):
    compiled, x = jax.jit(lambda x: jnp.cumsum(x)[::-1]), jnp.arange(3.0)
    compiled(x)
    diagnose(compiled, x)
    with compilations() as events:
        result = compiled(x)
    assert not events
    assert result.tolist() == [3, 1, 0]


def test_function_first_called_by_diagnose_works_as_usual_afterwards(diagnose):
    compiled, x = jax.jit(lambda x, i: x[i]), jnp.arange(3.0)
    text = str(jax.make_jaxpr(jax.jit(lambda x, i: x[i]))(x, 7))
    assert kinds(diagnose(compiled, x, 7)) == ["index-out-of-bounds"]
    assert compiled(x, 7) == 2
    assert str(jax.make_jaxpr(compiled)(x, 7)) == text


# The caller's arguments.


def test_numpy_arrays_and_containers_are_unchanged(diagnose):
    def meddle(array, table, *, rows):
        array *= 2
        table["inner"][0][:] = -1
        table["inner"].append(None)
        del table["name"]
        rows.reverse()
        rows.append(3)
        return jnp.sum(array)

    array, inner, rows = np.ones(3, "float32"), np.zeros(2), [1, 2]
    table = {"name": "a", "inner": [inner]}
    assert not diagnose(meddle, array, table, rows=rows).findings
    assert (array.tolist(), inner.tolist(), rows) == ([1, 1, 1], [0, 0], [1, 2])
    assert list(table) == ["name", "inner"]
    assert len(table["inner"]) == 1 and table["inner"][0] is inner
    assert array.flags.writeable


def donates(params):
    return jax.jit(lambda params: {"w": params["w"] + 1}, donate_argnums=0)(params)


def deletes(params):
    total = params["w"].sum()
    params["w"].delete()
    return total


@pytest.mark.parametrize("by_keyword", [False, True])
@pytest.mark.parametrize(
    "fn",
    [donates, deletes, jax.jit(lambda params: params["w"] * 2, donate_argnums=0)],
    ids=["donates", "deletes", "is itself a donating jit"],
)
def test_jax_arrays_survive(fn, by_keyword, diagnose):
    w = jnp.arange(4.0)
    report = diagnose(fn, params={"w": w}) if by_keyword else diagnose(fn, {"w": w})
    assert not report.findings, report
    assert not w.is_deleted()
    assert w.tolist() == [0, 1, 2, 3]


def test_keyword_arguments_reach_the_function_whatever_their_names(diagnose):
    def apply(x, *, fn, args, kwargs):
        return fn(x)[args + kwargs]

    assert not diagnose(apply, jnp.ones(3), fn=jnp.sin, args=1, kwargs=1).findings
    assert kinds(diagnose(apply, jnp.ones(3), fn=jnp.sin, args=1, kwargs=2)) == ["index-out-of-bounds"]


@pytest.mark.parametrize("value", [None, "loss", np.ones(3)], ids=["None", "name", "result"])
def test_what_cannot_be_called_is_a_type_error(value, diagnose):
    with pytest.raises(TypeError):
        diagnose(value)


@pytest.mark.parametrize("x", [np.ones(3, "float32"), 1.7e9 + np.arange(3.0)], ids=["float32", "float64"])
@pytest.mark.parametrize("body", [ordinary, draws_from_numpy, reads_past_the_end, branches_on_a_tracer])
def test_runs_the_function_at_most_four_times(body, x, diagnose, monkeypatch):
    monkeypatch.setattr(builtins, "runs", 0, raising=False)
    diagnose(lambda x: (count_run(), body(x))[1], x)
    assert 1 <= builtins.runs <= 4


# What JAX has cached makes no difference.

RATE = 2.0


def converting():
    @jax.jit
    def convert(x):
        return x * RATE

    return convert


def printing():
    @jax.jit
    def double(x):
        print("doubling")
        return 2 * x

    return double


def unrolling():
    @jax.jit
    def settle(x):
        for _ in range(200):
            x = jnp.sin(x) + 1
        return x

    return settle


def overreaching():
    @jax.jit
    def last(x):
        return x[jnp.argmax(x) + len(x)]

    return last


@pytest.mark.parametrize(
    ("make", "kind"),
    [(printing, "side-effect"), (unrolling, "unrolled-loop"), (overreaching, "index-out-of-bounds")],
)
def test_findings_are_the_same_the_second_time_and_after_an_ordinary_call(make, kind, diagnose):
    x, fresh, used = jnp.ones(3), make(), make()
    findings = diagnose(fresh, x).findings
    assert [finding.kind for finding in findings] == [kind]
    assert diagnose(fresh, x).findings == findings
    used(x)
    assert diagnose(used, x).findings == findings


@pytest.mark.parametrize("through_a_driver", [False, True])
def test_global_changed_before_diagnose_is_found_and_stays_stale(through_a_driver, diagnose, monkeypatch):
    convert, x = converting(), jnp.ones(3)
    convert(x)
    monkeypatch.setitem(globals(), "RATE", 5.0)
    fn = (lambda x: float(convert(x).sum())) if through_a_driver else convert
    report = diagnose(fn, x)
    assert kinds(report) == ["stale-capture"]
    assert report.findings[0].line == line_of(converting, "x * RATE")
    assert "RATE" in report.findings[0].message
    assert diagnose(fn, x).findings == report.findings
    assert convert(x).tolist() == [2, 2, 2]
    assert RATE == 5


def test_global_that_has_not_changed_is_no_finding(diagnose):
    convert, x = converting(), jnp.ones(3)
    convert(x)
    assert not diagnose(convert, x).findings


# Long loops and large arguments.


def differences(x):
    def step(total, i):
        return total + x[i + 1] - x[i], None

    return lax.scan(step, 0.0, jnp.arange(10_000))[0]


@pytest.mark.parametrize("fn", [differences, jax.jit(differences)], ids=["eager", "jit"])
def test_bad_index_in_the_last_step_of_a_long_scan(fn, diagnose):
    report = diagnose(fn, jnp.ones(10_000))
    assert kinds(report) == ["index-out-of-bounds"]
    assert report.findings[0].line == line_of(differences, "x[i + 1]")
    assert re.search(r"\b10,?000\b", report.findings[0].message)
    assert any("step" in sentence and re.search(r"\d", sentence) for sentence in report.skipped), report


def test_long_scan_without_a_mistake_names_the_steps_that_it_skipped(diagnose):
    report = diagnose(differences, jnp.ones(10_001))
    assert not report.findings
    assert any("step" in sentence for sentence in report.skipped), report


def test_long_while_loop_ends_and_names_what_it_skipped(diagnose):
    def total(x):
        def step(state):
            i, total = state
            return i + 1, total + x[i % len(x)]

        return lax.while_loop(lambda state: state[0] < 1_000_000, step, (0, 0.0))[1]

    report = diagnose(total, jnp.ones(4))
    assert not report.findings
    assert any("step" in sentence for sentence in report.skipped), report


def test_code_after_a_long_while_loop_sees_its_true_result(diagnose):
    @jax.jit
    def read(x):
        count = lax.while_loop(lambda i: i < 1_000_000, lambda i: i + 1, 0)
        return x[count - 999_996]

    assert kinds(diagnose(read, jnp.ones(4))) == ["index-out-of-bounds"]
    assert not diagnose(read, jnp.ones(5)).findings


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
@pytest.mark.parametrize("library", ["np", "jnp"])
def test_large_argument_needs_bounded_memory(library, tmp_path):
    run_script(
        tmp_path,
        rf"""
        import re
        from pathlib import Path

        import jax
        import jax.numpy as jnp
        import numpy as np

        from jaxbook import diagnose

        def peak_megabytes():
            # Unlike getrusage, this does not start from the parent process's peak.
            return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000

        @jax.jit
        def energy(x):
            for _ in range(12):
                x = jnp.sin(x) + 0.5 * x
            return jnp.mean(x**2)

        diagnose(energy, {library}.ones(10, "float32"))
        x = {library}.ones(25_000_000, "float32")
        energy(x).block_until_ready()
        before = peak_megabytes()
        report = diagnose(energy, x)
        added = peak_megabytes() - before
        assert not report.findings and "the check itself raised" not in " ".join(report.skipped), report
        # Keeping each of the 37 intermediate arrays would take 3,700 MB.
        assert added < 800, f"{{added:.0f}} MB"
        """,
    )


# What it says.


def test_with_nothing_found_it_says_what_it_looked_at(diagnose):
    report = diagnose(ordinary, jnp.ones(3))
    assert not report.findings
    assert isinstance(report.checked, tuple) and isinstance(report.skipped, tuple)
    assert report.checked
    for shown in (repr(report), html.unescape(re.sub("<[^>]*>", "", report._repr_html_()))):
        text = " ".join(shown.replace("`", "").split())
        for sentence in report.checked + report.skipped:
            assert sentence.replace("`", "") in text
        for sentence in re.split(r"(?<=[.:!]) ", text):
            if re.search(r"\b(correct|is right|is fine|no bugs|all good)\b", sentence, re.IGNORECASE):
                assert re.search(r"\bnot\b", sentence), sentence


def test_message_has_the_readers_names_and_values(diagnose):
    def rainfall_in(rainfall, month):
        return rainfall[month]

    for fn in (rainfall_in, jax.jit(rainfall_in)):
        report = diagnose(fn, jnp.arange(12.0), 12)
        [finding] = report.findings
        assert (finding.file, finding.line) == (__file__, line_of(rainfall_in, "return"))
        for words in ("index 12", "length 12", "index 11", "rainfall"):
            assert words in finding.message.lower()
        assert "return rainfall[month]" in repr(report)


def test_message_about_an_error_has_the_readers_names(diagnose):
    @partial(jax.jit, static_argnames="widths")
    def pad(x, widths):
        return jnp.pad(x, widths)

    [finding] = diagnose(lambda x: pad(x, widths=[1, 2]), jnp.ones(3)).findings
    assert finding.kind == "unhashable-static"
    assert "widths" in finding.message


def test_html_escapes_the_readers_code_and_messages(diagnose):
    def reads(x):
        return {"<script>&": x[5]}

    def fails(x):
        raise ValueError("".join(["<", "script>&"]))

    for fn in (reads, fails):
        page = diagnose(fn, jnp.ones(3))._repr_html_()
        assert "<script>" not in page
        assert "&lt;script&gt;&amp;" in page


# Code that is not in a file.


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("return x[i]", "index-out-of-bounds"),
        ("return x if i else -x", "traced-branch"),
        ("x.at[0].set(i); return x", "discarded-update"),
        ("print(i); return x", "side-effect"),
    ],
)
def test_code_without_source(body, kind, diagnose):
    namespace = {}
    exec(f"def fn(x, i):\n    x = 2 * x\n    {body}", namespace)
    report = diagnose(jax.jit(namespace["fn"]), jnp.ones(3), 3)
    assert [(each.kind, each.file, each.line) for each in report.findings] == [(kind, "<string>", 3)]
    assert kind in repr(report) and kind in report._repr_html_()


def test_right_code_without_source_gets_no_finding(diagnose):
    namespace = {}
    exec("def fn(x, i):\n    return x.at[i].set(0.0, mode='drop')", namespace)
    report = diagnose(jax.jit(namespace["fn"]), jnp.ones(3), 3)
    assert not report.findings, report


def test_code_in_ipython_cells(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    run_script(
        tmp_path,
        r"""
        from IPython.core.interactiveshell import InteractiveShell

        shell = InteractiveShell.instance()

        def run(cell):
            outcome = shell.run_cell(cell, store_history=True)
            outcome.raise_error()
            return outcome.result

        def expect(cell, kind, line, code):
            report = run(cell)
            assert [(each.kind, each.line) for each in report.findings] == [(kind, line)], report
            assert code in repr(report), report
            assert "the check itself raised" not in " ".join(report.skipped), report

        run("import jax, jax.numpy as jnp\nfrom jaxbook import diagnose\nx = jnp.ones(3)")
        run("def pick(prices, day):\n    doubled = 2 * prices\n    return doubled[day]")
        expect("diagnose(jax.jit(pick), x, 3)", "index-out-of-bounds", 3, "doubled[day]")
        run("def clear(x):\n    x.at[0].set(0.0)\n    return x")
        expect("diagnose(clear, x)", "discarded-update", 2, "x.at[0].set(0.0)")
        run("rate = 2.0\n\n@jax.jit\ndef convert(x):\n    return rate * x\n\nconvert(x)")
        run("rate = 3.0")
        expect("diagnose(convert, x)", "stale-capture", 5, "rate * x")
        expect("diagnose(jax.jit(lambda x: x if x[0] else -x), x)", "traced-branch", 1, "x if x[0] else -x")
        """,
    )


def test_nan_gradient_is_explained_while_debug_nans_is_on(diagnose):
    with jax.debug_nans(True):
        report = diagnose(jax.grad(lambda x: jnp.where(x > 0, jnp.sqrt(x), 0)), 0.0)
        assert jax.config.jax_debug_nans
    assert [finding.kind for finding in report.findings] == ["nan-gradient"]
