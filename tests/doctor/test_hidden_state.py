"""State that a function reaches by a roundabout way still advances only once under `diagnose`."""

import atexit
import concurrent.futures
import functools
import importlib
import io
import logging
import os
import signal
import sys
import threading
import types
import typing

import jax
import jax.numpy as jnp
import numpy as np
import pytest

WIDE = np.ones(2)
CALLS = []


@jax.jit
def loss(x):
    return jnp.sum(x**2)


@pytest.fixture(autouse=True)
def reasons_to_run_again():
    loss(WIDE)
    CALLS.clear()


@pytest.fixture
def run(diagnose):
    """Diagnose a function that does this and then calls `loss`, and give what was skipped."""

    def run(effect, *args):
        report = diagnose(lambda x, *args: (effect(*args), loss(x))[1], WIDE, *args)
        assert not report.findings, report
        return " ".join(report.skipped)

    return run


class Pair(tuple):
    pass


class Rate(float):
    pass


@pytest.mark.parametrize(
    "make",
    [Pair, Rate, lambda: functools.partial(len), lambda: jax.jit(abs), lambda: types.ModuleType("settings")],
)
def test_attribute_of_an_object_that_seldom_has_any(make, run):
    holder = make()
    holder.steps = 0
    assert not run(lambda: setattr(holder, "steps", holder.steps + 1))
    assert holder.steps == 1


class Settings(typing.NamedTuple):
    def log(self):
        CALLS.append(1)


class Counting(type):
    def __call__(cls):
        CALLS.append(1)


@pytest.mark.parametrize(
    "effect",
    [
        lambda settings=Settings(): settings.log(),  # noqa: B008
        Counting("Counted", (), {}),
        functools.partial(np.frompyfunc(CALLS.append, 1, 1), 0),
        lambda: globals()["CALLS"].append(1),
        lambda: eval("CALLS.append(1)"),
        lambda: sys.modules[__name__].CALLS.append(1),
    ],
    ids=["named tuple", "metaclass", "ufunc", "globals", "eval", "sys.modules"],
)
def test_global_that_the_function_does_not_name(effect, run):
    run(effect)
    assert len(CALLS) == 1


def import_and_count():
    import counted_module

    counted_module.steps += 1


def import_by_name_and_count():
    importlib.import_module("counted_module").steps += 1


def count_under_a_new_name():
    import counted_module

    counted_module.more = getattr(counted_module, "more", 0) + 1


@pytest.mark.parametrize("is_loaded", [False, True])
@pytest.mark.parametrize("effect", [import_and_count, import_by_name_and_count, count_under_a_new_name])
def test_module_of_the_users(effect, is_loaded, run, tmp_path, monkeypatch, request):
    (tmp_path / "counted_module.py").write_text("steps = 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    request.addfinalizer(lambda: sys.modules.pop("counted_module"))
    if is_loaded:
        importlib.import_module("counted_module")
    run(effect)
    module = sys.modules["counted_module"]
    assert module.steps + getattr(module, "more", 0) == 1


def test_file_descriptor_is_written_once(run, tmp_path):
    with open(tmp_path / "log", "wb") as file:
        descriptor = file.fileno()
        assert "`write`" in run(lambda: os.write(descriptor, b"row\n"))
    assert (tmp_path / "log").read_bytes() == b"row\n"


def test_pythons_own_registries_and_input(run, monkeypatch, request):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n2\n3\n"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    logger, nothing = logging.Logger("own"), lambda: None
    request.addfinalizer(lambda: atexit.unregister(nothing))
    run(lambda: sys.stdin.readline())
    run(lambda: sys.path.append("nowhere"))
    run(lambda: logger.addHandler(logging.NullHandler()))
    assert "`register`" in run(lambda: atexit.register(nothing))
    assert (sys.stdin.read(), sys.path.count("nowhere"), len(logger.handlers)) == ("2\n3\n", 1, 1)


def test_record_of_an_array(run):
    table = np.zeros(2, [("steps", int)])
    record = table[0]
    run(lambda: record.__setitem__("steps", record["steps"] + 1))
    assert table["steps"].tolist() == [1, 0]


def test_argument_that_is_reshaped_and_frozen(run):
    values = np.zeros(6)
    run(lambda a: (a.fill(1), a.resize(2, 3), a.setflags(write=False)), values)
    assert values.tolist() == [0] * 6 and values.flags.writeable


def test_array_that_grows(run):
    values = np.zeros(2)
    run(lambda: values.resize(values.size + 1, refcheck=False))
    assert values.size == 3


def test_window_on_a_mapped_file_is_not_written_back(run, tmp_path):
    mapped = np.memmap(tmp_path / "data", float, "w+", shape=4)
    window = np.lib.stride_tricks.as_strided(mapped, (2, 2), (16, 8))
    assert "mapped to a file" in run(lambda a: np.add(a, 1, out=a), window)
    assert mapped.tolist() == [1] * 4


def test_job_that_waits_in_a_thread_pool_keeps_its_change(run):
    results, go, done = [], threading.Event(), threading.Event()
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        pool.submit(go.wait, 60)
        pool.submit(results.append, "loaded")
        pool.submit(done.set)
        run(lambda results: (go.set(), done.wait(60)), results)
    assert results == ["loaded"]


def test_signal_handler_keeps_its_change(run, request):
    state = {"stop": False}
    before = signal.signal(signal.SIGUSR1, lambda *_: state.update(stop=True))
    request.addfinalizer(lambda: signal.signal(signal.SIGUSR1, before))
    run(lambda state: signal.raise_signal(signal.SIGUSR1), state)
    assert state["stop"]


def test_tied_weights_are_still_the_same_array(diagnose):
    shared = jnp.ones(3)
    names = {id(shared): "encoder"}
    by_identity = diagnose(lambda p: next(w for w in p.values() if w is shared).sum(), {"encoder": shared})
    by_id = diagnose(lambda w: loss(w) * len(names[id(w)]), shared)
    assert by_identity.checked and by_id.checked
    assert not by_identity.findings and not by_id.findings


def test_array_that_is_also_in_a_closure_is_not_deleted(diagnose):
    weights = jnp.ones(3)
    diagnose(lambda w: (loss(w + weights), w.delete()), weights)
    assert not weights.is_deleted()


def test_tuple_keeps_its_attributes(run):
    batch = Pair([jnp.ones(3)])
    batch.name = "train"
    assert not run(lambda batch: batch.name, batch)
