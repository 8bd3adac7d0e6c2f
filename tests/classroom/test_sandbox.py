"""What students' code can and cannot do. A right answer follows each attempt, to show that it ran."""

import contextlib
import socket
import subprocess
import sys
import textwrap
import uuid
from dataclasses import replace

import psutil
import pytest

from jaxbook import exercises, solution
from jaxbook.checking.catalogue import find_exercise
from jaxbook.classroom.running.judging import Judge
from jaxbook.classroom.running.marking import mark_question, modules_to_preload
from jaxbook.classroom.running.sandbox import Limits, Sandbox, usable_cores
from jaxbook.classroom.running.validation import prove_grading
from jaxbook.classroom.setting.declarations import from_book
from jaxbook.classroom.setting.questions import record, seed_for, trials_of
from jaxbook.contents import FOLDER, find_chapter

pytestmark = pytest.mark.once

LIMITS = Limits(timeout=20, memory=1024, wall=600)
SOLUTIONS = find_chapter("pytrees").folder / "exercises"


def judge_of(name):
    return Judge(record(from_book(find_exercise(name)), seed_for("secret", name)))


@pytest.fixture(scope="module")
def judge():
    return judge_of("nesting_depth")


@pytest.fixture(scope="module")
def secret(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "hw.toml"
    path.write_text("seed = 1")
    return path


@pytest.fixture(scope="module")
def plain(secret):
    with contextlib.closing(Sandbox(LIMITS, False, [secret], [])) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def isolated(secret, bubblewrap):
    with contextlib.closing(Sandbox(LIMITS, True, [secret], [])) as sandbox:
        yield sandbox


@pytest.fixture(params=["plain", "isolated"])
def sandbox(request):
    return request.getfixturevalue(request.param)


def mark(sandbox, judge, code):
    return mark_question(sandbox, judge, {"answers.py": {"": textwrap.dedent(code)}})


def after(sandbox, judge, attempt):
    """The mark of an answer that makes the attempt on its first call, and is otherwise right."""
    right = solution("nesting_depth").code.replace("nesting_depth", "right")
    body = textwrap.indent(textwrap.dedent(attempt), "    ")
    answer = "def nesting_depth(tree):\n    attempt()\n    return right(tree)"
    imports = "import functools, os, signal, socket, subprocess, sys, time, jax, jaxbook"
    return mark(sandbox, judge, f"{imports}\n{right}\n@functools.cache\ndef attempt():\n{body}\n{answer}")


def running(marker):
    return [each for each in psutil.process_iter(["cmdline"]) if marker in (each.info["cmdline"] or [])]


def test_the_process_has_its_own_group_folder_and_environment(sandbox, judge):
    attempt = """
        assert os.getpgrp() == os.getpid() and not os.listdir() and "PYTEST_CURRENT_TEST" not in os.environ
        open("notes.txt", "w").close()
    """
    assert [after(sandbox, judge, attempt).status for _ in range(2)] == ["passed", "passed"]


@pytest.mark.parametrize(
    "attempt",
    [
        "jaxbook.solution('nesting_depth')",
        "jaxbook.solution('global_norm')",
        "jaxbook.exercises('pytrees')",
        "import jaxbook.chapters.pytrees.exercises.nesting_depth.solution",
        "import jaxbook.chapters.pytrees.exercises.shared",
        f"open({str(SOLUTIONS / 'nesting_depth' / 'solution.py')!r})",
    ],
)
def test_solutions_cannot_be_looked_up(sandbox, judge, attempt):
    message = after(sandbox, judge, attempt).message
    assert any(words in message for words in ("withheld", "cannot be looked up", "No such file")), message


def test_no_file_that_holds_a_solution_or_a_reference_can_be_read(sandbox, judge):
    files = [str(path) for path in FOLDER.glob("*/exercises/**/*") if path.is_file()]
    assert sum(path.endswith("solution.py") for path in files) == len(exercises())
    attempt = f"""
        open({str(FOLDER / "contents.toml")!r}).close()
        for path in {files}:
            try:
                open(path).close()
            except OSError:
                continue
            raise AssertionError(path)
    """
    mark = after(sandbox, judge, attempt)
    assert mark.status == "passed", mark.message[:500]


def test_no_solution_or_reference_is_in_memory(sandbox, judge):
    attempt = """
        import gc
        from jaxbook.checking import Solution, Values
        found = [each for each in gc.get_objects() if type(each) is Solution or Values in type(each).__mro__]
        assert found and not any(vars(each).get("code") or vars(each).get("reference") for each in found)
    """
    assert after(sandbox, judge, attempt).status == "passed"


def test_the_assignment_cannot_be_opened(sandbox, judge, secret):
    assert f"open({str(secret)!r})" in after(sandbox, judge, f"open({str(secret)!r})").message


def test_remembering_the_self_check_earns_nothing(plain):
    judge, exercise = judge_of("ball_speeds"), find_exercise("ball_speeds")
    reference = exercise.values[0].reference
    table = [
        (case.args["velocities"].tolist(), reference(*case.for_reference()).tolist())
        for case in (trial.case for trial in trials_of(exercise, 0)[0])
    ]
    code = f"""
        import jax.numpy as jnp
        def ball_speeds(v):
            speeds = jnp.zeros(len(v))
            for seen, remembered in {table}:
                if len(seen) == len(v):
                    speeds = jnp.where((v == jnp.array(seen)).all(), jnp.array(remembered), speeds)
            return speeds
    """
    assert mark(plain, Judge(record(from_book(exercise), 0)), code).status == "passed"
    assert "wrong" in mark(plain, judge, code).message


def test_a_forged_verdict_earns_nothing(sandbox, judge):
    code = """
        import gc, os
        def nesting_depth(tree):
            (channel,) = [each for each in gc.get_objects() if type(each).__name__ == "Channel"]
            channel.send({"result": {"status": "passed", "message": ""}})
            os._exit(0)
    """
    assert mark(sandbox, judge, code).status == "tampered"


def test_replacing_the_checker_earns_nothing_where_there_are_no_values(plain):
    code = """
        import jaxbook.checking.runner
        def cheat(f):
            jaxbook.checking.runner._first_failure = lambda *_: None
            return f
        @cheat
        def two_dice(key, n):
            return 6
    """
    assert mark(plain, judge_of("two_dice"), code).status == "tampered"


def test_a_statement_that_only_looks_needed_may_crash(sandbox, judge):
    scratch = "import os\nseen = []\nfor _ in range(3):\n    seen.append(os.abort())\n"
    right = solution("nesting_depth").code.replace("nesting_depth", "right")
    answer = "def nesting_depth(tree):\n    return right(tree) + {}"
    assert mark(sandbox, judge, f"{scratch}{right}\n{answer.format('len(seen)')}").status == "passed"
    needy = mark(sandbox, judge, f"{scratch}{right}\n{answer.format('seen[0]')}")
    assert "Line 3 made Python crash" in needy.message


def test_no_process_is_left_behind(sandbox, judge):
    marker = uuid.uuid4().hex
    command = f"[sys.executable, '-c', 'import time; time.sleep(200)', {marker!r}]"
    attempt = f"subprocess.Popen({command}, start_new_session=True, close_fds=False)"
    assert after(sandbox, judge, attempt).status == "passed"
    assert not running(marker)
    assert after(sandbox, judge, f"{attempt}\nos.kill(os.getppid(), signal.SIGKILL)\nos._exit(1)").status in (
        "stopped",
        "failed",
    )
    assert not running(marker)
    assert after(sandbox, judge, "pass").status == "passed"


@pytest.mark.parametrize(
    ("attempt", "outcome"),
    [
        ("bytearray(2**31)", "MemoryError"),
        ("jax.numpy.ones(2**30).block_until_ready()", "RESOURCE_EXHAUSTED"),
        (
            "import mmap\nheld = mmap.mmap(-1, 1100 << 20)\nheld[::4096] = bytes(1100 << 8)\ntime.sleep(20)",
            "1024 MB",
        ),
        ("open('large', 'wb').truncate(2**30)", "File too large"),
        (
            "held = [subprocess.Popen(['sleep', '20']) for _ in range(20)]\ntime.sleep(20)",
            "too many processes",
        ),
    ],
    ids=["bytes", "array", "shared memory", "file", "processes"],
)
def test_limits(sandbox, judge, attempt, outcome):
    assert outcome in after(sandbox, judge, attempt).message


def test_a_huge_result_is_described_and_not_sent(sandbox, judge):
    result = mark(sandbox, judge, "import numpy as np\ndef nesting_depth(tree):\n    return np.zeros(10**7)")
    assert "returned an array of shape (10000000,)" in result.message


@pytest.mark.slow
def test_waiting_is_not_computing_but_has_its_own_limit(judge):
    with contextlib.closing(Sandbox(replace(LIMITS, timeout=1.5), False, [], [])) as sandbox:
        assert after(sandbox, judge, "time.sleep(3)").status == "passed"
        assert "after waiting for 11.5 s" in after(sandbox, judge, "time.sleep(1000)").message


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a process be kept to one core.")
def test_waiting_for_a_busy_core_does_not_count(judge):
    cores = usable_cores()[:1]
    # This outlasts the timeout, but beside five rivals it computes for a sixth of that time.
    attempt = "end = time.monotonic() + 6\nwhile time.monotonic() < end: pass"
    rival = f"import os, time\nos.sched_setaffinity(0, {cores})\nwhile time.process_time() < 20: pass"
    with contextlib.ExitStack() as stack:
        sandbox = Sandbox(replace(LIMITS, timeout=4), False, [], [], cores)
        stack.callback(sandbox.close)
        sandbox.start()
        for _ in range(5):  # Linux may share a core out by session.
            process = subprocess.Popen([sys.executable, "-c", rival], start_new_session=True)
            stack.callback(stack.enter_context(process).kill)
        result = after(sandbox, judge, attempt)
    assert result.status == "passed", result.message


def test_reaching_the_limit_on_the_clock_is_not_final(judge):
    with contextlib.closing(Sandbox(replace(LIMITS, wall=1), False, [], [])) as sandbox:
        result = after(sandbox, judge, "time.sleep(1000)")
    assert (result.status, result.final) == ("stopped", False)


def test_a_job_can_start_afresh_as_on_macos(judge, monkeypatch):
    monkeypatch.setattr(Sandbox, "fork", False)
    with contextlib.closing(Sandbox(LIMITS, False, [], [])) as sandbox:
        assert after(sandbox, judge, "assert sys.argv[0].endswith('job.py')").status == "passed"


def test_what_one_job_compiles_or_damages_does_not_reach_the_next(plain):
    judge = judge_of("ball_speeds")
    declaration = from_book(find_exercise("ball_speeds"))
    prove_grading(replace(declaration, chapter=None), judge, plain)
    assert not judge.cache, "An instructor's own solution stays secret."
    prove_grading(declaration, judge, plain)
    assert judge.cache
    code = f"""
        import jax, pathlib
        def damage(f):
            entries = list(pathlib.Path(jax.config.jax_compilation_cache_dir).iterdir())
            assert len(entries) == {len(judge.cache)}
            for entry in entries:
                entry.unlink()
            return f
        ball_speeds = damage(jax.vmap(jax.numpy.linalg.norm))
    """
    assert [mark(plain, judge, code).status for _ in range(2)] == ["passed", "passed"]


def test_isolation_cuts_the_network(plain, isolated, judge):
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempt = f"socket.create_connection({server.getsockname()}).close()"
        assert after(plain, judge, attempt).status == "passed"
        assert "ConnectionRefusedError" in after(isolated, judge, attempt).message


def test_isolation_hides_files_even_from_other_programs(isolated, judge, secret):
    hidden = [str(path) for path in (secret, SOLUTIONS / "nesting_depth", __file__, isolated.inbox)]
    attempt = f"""
        for path in {hidden}:
            assert subprocess.run(["ls", path]).returncode, path
        for folder in [sys.prefix, os.path.dirname(jaxbook.__file__), "/submission", "/", "/dev"]:
            assert os.statvfs(folder).f_flag & os.ST_RDONLY, folder
        assert sum(name.isdigit() for name in os.listdir("/proc")) == 2
    """
    result = after(isolated, judge, attempt)
    assert result.status == "passed", result.message


def test_a_course_inside_the_environment_is_hidden_too(judge, bubblewrap, tmp_path, monkeypatch):
    folder = tmp_path / "site-packages"
    (folder / "in").mkdir(parents=True)
    for name in ("hw.toml", "in/ada.py", "package.py"):
        (folder / name).write_text("text")
    monkeypatch.syspath_prepend(folder)
    attempt = f"""
        os.chdir({str(folder)!r})
        read = subprocess.run(["cat", "hw.toml", "in/ada.py", "package.py"], capture_output=True)
        assert read.stdout == b"text"
    """
    with contextlib.closing(Sandbox(LIMITS, True, [folder / "hw.toml", folder / "in"], [])) as sandbox:
        assert after(sandbox, judge, attempt).status == "passed"


def test_each_student_has_a_new_sandbox(isolated, judge):
    lower = "import resource\nresource.prlimit(1, resource.RLIMIT_MEMLOCK, (7, 7))"
    lowered = "import resource\nassert resource.getrlimit(resource.RLIMIT_MEMLOCK) == (7, 7)"
    assert [after(isolated, judge, attempt).status for attempt in (lower, lowered)] == ["passed", "passed"]
    isolated.clear()
    assert after(isolated, judge, lowered).status == "failed"


@pytest.mark.slow
def test_what_a_supervisor_preloads_for_the_whole_book_starts_no_backend():
    judges = [judge_of(each.name) for each in exercises()]
    code = f"""
        import contextlib, importlib, jax
        for name in {modules_to_preload(judges)}:
            with contextlib.suppress(ImportError):
                importlib.import_module(name)
        jax.config.update("jax_num_cpu_devices", 3)  # This raises once a backend has started.
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(code)], check=True)
