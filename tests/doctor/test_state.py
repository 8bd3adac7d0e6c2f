"""After `diagnose`, arguments are as they were, and all else is as one plain call would leave it."""

import array
import collections
import copy
import dataclasses
import functools
import gzip
import io
import itertools
import logging
import os
import queue
import random
import sqlite3
import sys
import threading
import types
import warnings

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.sparse

from jaxbook.doctor.state import survey

WIDE = np.ones(2)
STEPS, HELD = 0, None


@jax.jit
def loss(x):
    return jnp.sum(x**2)


@pytest.fixture(autouse=True)
def reasons_to_run_again():
    """`loss` has been traced already, and `WIDE` is float64."""
    loss(WIDE)


def skipped(report):
    assert not report.findings, report
    return " ".join(report.skipped)


@dataclasses.dataclass(slots=True)
class Slots:
    steps: int = 0


@dataclasses.dataclass(frozen=True)
class Frozen:
    items: list


class Countdown:
    def __init__(self):
        self.left = 9

    def __next__(self):
        self.left -= 1


def add_attribute(value):
    value.steps = getattr(value, "steps", 0) + 1


def add_in_place(value):
    value[...] += 1


def draw(generator):
    return copy.deepcopy(generator).random()


# How to make an object, change it, and read it.
RESTORABLE = {
    "list": (lambda: [1, 2, 3], list.pop, list),
    "set": (lambda: {1, 2, 3}, lambda v: v.remove(max(v)), sorted),
    "deque": (lambda: collections.deque(range(3), 3), lambda v: v.append(v[0] + 5), list),
    "ordered": (lambda: collections.OrderedDict(a=1, b=2, c=3), lambda v: v.move_to_end(min(v)), list),
    "counter": (collections.Counter, lambda v: v.update("a"), dict),
    "nested": (lambda: collections.defaultdict(list, a=[1]), lambda v: (v["a"].append(2), v[len(v)]), repr),
    "bytearray": (bytearray, lambda v: v.extend(b"x"), bytes),
    "array": (lambda: array.array("i"), lambda v: v.append(1), list),
    "slots": (Slots, add_attribute, repr),
    "frozen": (lambda: Frozen([]), lambda v: v.items.append(1), repr),
    "namespace": (types.SimpleNamespace, add_attribute, repr),
    "own iterator": (Countdown, next, lambda v: v.left),
    "strided": (lambda: np.full((4, 3), [1, np.nan, 2])[::2].T, add_in_place, repr),
    "objects": (lambda: np.array([[1], [2, 3]], object), lambda v: v[0].append(1), repr),
    "masked": (lambda: np.ma.array([1, 2, 3], mask=0), lambda v: v.mask.put(v.argmin(), 1), repr),
    "sparse": (lambda: scipy.sparse.eye_array(2).tocsr(), lambda v: add_in_place(v.data), lambda v: v.sum()),
    "ref": (lambda: jax.new_ref(jnp.zeros(2)), add_in_place, lambda v: v[...].tolist()),
    "generator": (lambda: np.random.default_rng(0), lambda v: v.random(), draw),
    "random state": (lambda: np.random.RandomState(0), lambda v: v.random(), draw),
    "python random": (lambda: random.Random(0), lambda v: v.random(), draw),
    "queue": (queue.Queue, lambda v: v.put(1), lambda v: (v.qsize(), v.unfinished_tasks)),
}


@pytest.mark.parametrize("where", ["argument", "self", "closure", "global"])
@pytest.mark.parametrize("name", RESTORABLE)
def test_object_is_as_it_was_or_as_one_call_leaves_it(name, where, diagnose, monkeypatch):
    make, change, read = RESTORABLE[name]
    value, twin = make(), make()

    class Owner:
        def step(self, x):
            return change(self.held["value"]), loss(x)

    if where == "argument":
        report = diagnose(lambda value, x: (change(value), loss(x))[1], value, WIDE)
    elif where == "self":
        owner = Owner()
        owner.held = {"value": value}
        report = diagnose(owner.step, WIDE)
    elif where == "closure":
        change(twin)
        report = diagnose(lambda x: (change(value), loss(x))[1], WIDE)
    else:
        change(twin)
        monkeypatch.setitem(globals(), "HELD", value)
        report = diagnose(lambda x: (change(HELD), loss(x))[1], WIDE)
    assert not skipped(report)
    assert read(value) == read(twin)
    change(value), change(twin)
    assert read(value) == read(twin)


def test_variables_of_every_scope_advance_once(diagnose, monkeypatch, tmp_path, load):
    (tmp_path / "settings.py").write_text("steps = 0", encoding="utf-8")
    settings, steps = load(tmp_path / "settings.py"), 0
    monkeypatch.setitem(globals(), "STEPS", 0)

    class Tally:
        steps = 0

    def helper(seen=[]):  # noqa: B006
        global STEPS
        STEPS += 1
        seen.append(1)

    def fn(x):
        nonlocal steps
        steps += 1
        Tally.steps += 1
        settings.steps += 1
        add_attribute(helper)
        helper()
        return loss(x)

    assert not skipped(diagnose(fn, WIDE))
    assert [STEPS, steps, Tally.steps, settings.steps, helper.steps, len(helper.__defaults__[0])] == [1] * 6


def test_global_that_a_step_replaces_keeps_its_32_bit_result(diagnose):
    total = jnp.zeros(2)

    def fn(x):
        nonlocal total
        total = total + x * loss(x)

    assert not skipped(diagnose(fn, WIDE))
    assert (total.tolist(), total.dtype) == ([2, 2], jnp.float32)


def test_argument_that_is_also_in_a_closure_is_one_object(diagnose):
    log = []

    def fn(entries):
        entries.append(1)
        assert log == [1]
        return loss(WIDE)

    assert not skipped(diagnose(fn, log))
    assert log == []


def test_further_runs_still_find_what_they_are_for(diagnose):
    log, noisy = [], jax.jit(lambda x: x + np.random.normal())
    noisy(WIDE)
    report = diagnose(lambda x: log.append(noisy(x)), WIDE)
    assert ([each.kind for each in report.findings], len(log)) == (["side-effect"], 1)


# What cannot be put back.

STREAMS = {
    "generator": lambda: (n for n in range(9)),
    "iter": lambda: iter(range(9)),
    "count": itertools.count,
    "cycle": lambda: itertools.cycle(range(9)),
    "map": lambda: map(int, "012345678"),
    "file": lambda: io.StringIO("\n".join("012345678")),
}


@pytest.mark.parametrize("as_argument", [True, False])
@pytest.mark.parametrize("name", STREAMS)
def test_stream_advances_once_and_is_named(name, as_argument, diagnose):
    batches = STREAMS[name]()
    if as_argument:
        report = diagnose(lambda batches: (next(batches), loss(WIDE)), batches)
    else:
        report = diagnose(lambda: (next(batches), loss(WIDE)))
    assert "second run, but `batches` is" in skipped(report)
    assert int(next(batches)) == 1


def test_emptied_generator_causes_no_error(diagnose):
    def mean_loss(batches):
        losses = [loss(batch) for batch in batches]
        return sum(losses) / len(losses)

    report = diagnose(mean_loss, (WIDE for _ in range(3)))
    assert "`batches` is a generator" in skipped(report)
    assert "as one call leaves it" in " ".join(repr(report).split())


class Loader:
    def __init__(self):
        self.rows, self.buffer, self.calls = (n for n in range(9)), [], 0

    def take(self, params):
        params["w"] += 1
        self.buffer = self.buffer or [next(self.rows), next(self.rows)]
        return self.buffer.pop(0) + loss(WIDE)

    def count(self):
        self.calls += 1
        return loss(WIDE)


def test_holder_of_a_stream_loses_no_item_and_other_arguments_are_restored(diagnose):
    loader, params = Loader(), {"w": 0}
    assert "`self` holds a generator" in skipped(diagnose(loader.take, params))
    assert ([*loader.buffer, *loader.rows], params) == ([*range(1, 9)], {"w": 0})


def test_holder_of_an_untouched_stream_is_restored(diagnose):
    loader = Loader()
    diagnose(loader.count)
    assert (loader.calls, next(loader.rows)) == (0, 0)


def test_tracing_again_does_not_advance_a_stream_that_a_plain_call_would_not(diagnose):
    numbers = itertools.count()
    shifted = jax.jit(lambda x: x + next(numbers))
    shifted(WIDE)
    diagnose(shifted, WIDE)
    assert next(numbers) == 1


def test_library_objects_are_changed_once_and_stay_whole(diagnose, tmp_path):
    def fn(archive, database, x):
        archive.write(b"row")
        database.execute("insert into rows values (1)")
        return loss(x)

    database = sqlite3.connect(":memory:")
    database.execute("create table rows (n)")
    with gzip.open(tmp_path / "log.gz", "wb") as archive:
        assert "second run" in skipped(diagnose(fn, archive, database, WIDE))
    assert gzip.decompress((tmp_path / "log.gz").read_bytes()) == b"row"
    assert database.execute("select count(*) from rows").fetchone() == (1,)
    database.close()


def test_plot_is_drawn_once(diagnose):
    figure = plt.figure()
    assert "matplotlib" in skipped(diagnose(lambda x: plt.plot([loss(x)]), WIDE))
    assert len(figure.gca().lines) == 1
    plt.close(figure)


def test_object_that_a_cache_hands_out_changes_once(diagnose):
    shared_list = functools.cache(lambda: [])
    diagnose(lambda x: shared_list().append(loss(x)), WIDE)
    diagnose(lambda x: shared_list().append(loss(x)), WIDE)
    assert len(shared_list()) == 2


def test_lock_that_stays_held_is_not_waited_for(diagnose):
    assert "second run" in skipped(diagnose(lambda lock: (lock.acquire(), loss(WIDE)), threading.Lock()))


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_OBJECTS"])
def test_too_much_to_save_means_one_run(limit, diagnose, monkeypatch):
    monkeypatch.setattr(survey, limit, 100)
    rows = [np.zeros(2) for _ in range(200)]
    assert "`rows`" in skipped(diagnose(lambda x: (add_in_place(rows[-1]), loss(x)), WIDE))
    assert rows[-1].tolist() == [1, 1]


# Files.


def append_by_name(path):
    with open(path, "a") as file:
        file.write("row\n")


def append_with_numpy(path):
    with path.open("ab") as file:
        np.savetxt(file, ["row"], "%s")


@pytest.mark.parametrize("write", [append_by_name, append_with_numpy])
def test_file_is_written_once(write, diagnose, tmp_path):
    report = diagnose(lambda path, x: (write(path), loss(x)), tmp_path / "log", WIDE)
    assert "writes to a file" in skipped(report)
    assert (tmp_path / "log").read_text() == "row\n"


def test_reading_a_file_does_not_prevent_a_second_run(diagnose, tmp_path):
    np.save(tmp_path / "x.npy", WIDE)
    assert not skipped(diagnose(lambda path: loss(np.load(path)), tmp_path / "x.npy"))


def test_tracing_again_does_not_write_a_file_that_a_plain_call_would_not(diagnose, tmp_path):
    traced = jax.jit(lambda x: (append_by_name(tmp_path / "log"), x)[1])
    traced(WIDE)
    assert "writes to a file" in skipped(diagnose(traced, WIDE))
    assert (tmp_path / "log").read_text() == "row\n"


def test_log_and_printing_appear_once(diagnose, tmp_path, capsys):
    logger, handler = logging.getLogger(f"{__name__}.once"), logging.FileHandler(tmp_path / "log")
    logger.addHandler(handler)

    def fn(x):
        logger.warning("row")
        print("out")
        print("err", file=sys.stderr)
        return loss(x)

    assert not skipped(diagnose(fn, WIDE))
    handler.close()
    assert ((tmp_path / "log").read_text(), *capsys.readouterr()) == ("row\n", "out\n", "err\n")


@pytest.mark.parametrize("view", [lambda data: data, lambda data: np.asarray(data)[:2]])
def test_mapped_file_changes_only_as_one_call_changes_it(view, diagnose, tmp_path):
    data = np.memmap(tmp_path / "data", "float32", "w+", shape=4)
    data.flush()
    os.utime(data.filename, ns=(0, 0))
    diagnose(lambda data, x: data[0] + loss(x), view(data), WIDE)
    data.flush()
    assert os.stat(data.filename).st_mtime_ns == 0
    diagnose(lambda data, x: (add_in_place(data), loss(x)), view(data), WIDE)
    assert data[0] == 1


# Other threads.


def meanwhile(action):
    """A function that lets another thread do this, and waits until it has."""
    go, done = threading.Event(), threading.Event()
    threading.Thread(target=lambda: (go.wait(), action(), done.set()), daemon=True).start()
    return lambda: (go.set(), done.wait())


@pytest.mark.parametrize("name", ["list", "slots", "strided", "generator", "queue"])
def test_another_threads_change_is_kept(name, diagnose):
    make, change, read = RESTORABLE[name]
    value, twin, own = make(), make(), []
    pause = meanwhile(lambda: change(value))
    report = diagnose(lambda value, own: (pause(), own.append(1), loss(WIDE)), value, own)
    change(twin)
    assert (read(value), own) == (read(twin), [])
    assert "another thread" in skipped(report)


def test_change_through_a_view_or_by_a_thread_that_starts_meanwhile_is_kept(diagnose):
    values, log = np.zeros(4), []
    pause = meanwhile(functools.partial(add_in_place, values[:2]))
    writer = threading.Thread(target=log.append, args=["theirs"])
    diagnose(lambda *_: (pause(), writer.start(), writer.join(), loss(WIDE)), values, log)
    assert (values.tolist(), log) == ([1, 1, 0, 0], ["theirs"])


def test_another_threads_draw_and_warning_filter_are_kept(diagnose):
    np.random.seed(0)
    pause = meanwhile(lambda: (np.random.random(), warnings.filterwarnings("ignore", "theirs")))
    diagnose(lambda: (pause(), loss(WIDE)))
    assert np.random.random() == np.random.RandomState(0).random(2)[1]
    assert warnings.filters[0][1].pattern == "theirs"


# Whose error it is.


def test_error_that_only_a_further_run_raises_is_no_finding(diagnose):
    settings = {"rate": 2.0}
    scaled = jax.jit(lambda x: x * settings["rate"])
    scaled(WIDE)
    settings.clear()
    assert "KeyError" in skipped(diagnose(scaled, WIDE))


def test_error_that_only_the_watching_raises_is_no_finding(diagnose):
    outer = sys.gettrace()

    def fn(log):
        log.append(loss(WIDE))
        assert sys.gettrace() is outer

    log = []
    report = diagnose(fn, log)
    assert "runs by itself" in skipped(report) and log == []
    assert repr(report).startswith("○ `diagnose` could not check")


@pytest.mark.parametrize("stream", [(), iter(())], ids=["repeatable", "not repeatable"])
def test_call_that_jax_allows_only_unwatched_is_no_finding(stream, diagnose):
    from jax.experimental.random import stateful_rng

    assert "watch" in skipped(diagnose(lambda stream: stateful_rng().normal(), stream))


def test_the_users_own_error_is_reported_from_a_single_run(diagnose):
    def fn(batches):
        return {}[sum(batches) / len(list(range(3)))]

    batches = iter([1, 2, 3])
    [finding] = diagnose(fn, batches).findings
    assert finding.message == "KeyError: 2.0"


def test_global_advances_once_when_the_function_raises(diagnose):
    log = []
    [finding] = diagnose(lambda: (log.append(1), {}["shelf"])).findings
    assert ("shelf" in finding.message, log) == (True, [1])


def test_error_that_follows_from_tracing_is_the_users(diagnose):
    shapes = []
    double = jax.jit(lambda x: (shapes.append(x.shape), 2 * x)[1])
    [finding] = diagnose(lambda x: (double(x), 1 / (len(shapes) - 1)), WIDE).findings
    assert "ZeroDivisionError" in finding.message
