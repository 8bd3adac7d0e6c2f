import os
import subprocess
import sys

import jax
import nbformat
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_notebook

from jaxbook import solution
from jaxbook.cli import main
from jaxbook.contents import CHAPTERS, Chapter

pytestmark = pytest.mark.once


def jaxbook(*args, **env):
    command = [sys.executable, "-m", "jaxbook", *map(str, args)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | env)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def test_check_reports_each_bad_file_and_goes_on(tmp_path):
    files = {
        "broken.ipynb": "hello",
        "hangs.py": "def ball_speeds(v):\n    while True: pass",
        "crashes.py": "import os\ndef ball_speeds(v):\n    os._exit(1)",
        "good.py": solution("ball_speeds").code + "\nprint('a lesson')",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = jaxbook("check", "--timeout=15", tmp_path / "gone.ipynb", *(tmp_path / name for name in files))
    reports = [
        "no such file",
        "not a notebook",
        "hangs: it was stopped",
        "Python stopped",
        "✓ ball_speeds: passed",
    ]
    positions = [done.stdout.index(report) for report in reports]
    assert positions == sorted(positions)
    assert done.returncode == 1
    assert "a lesson" not in done.stdout


def test_check_shows_progress_and_the_next_step(tmp_path):
    (tmp_path / "norms.py").write_text("from jax.numpy.linalg import norm")
    (tmp_path / "answers.py").write_text("from norms import norm\ndef ball_speeds(v): return norm(v, axis=1)")
    done = jaxbook("check", tmp_path)
    assert done.returncode == 0
    assert "1 of 3 passed" in done.stdout
    assert "Next: sample_times" in done.stdout


@pytest.mark.slow
def test_untouched_notebooks_have_no_failure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jaxbook("init", "jaxbook-work")
    for chapter in CHAPTERS[3:]:  # test_exercises.py reads every chapter in the same way.
        (tmp_path / "jaxbook-work" / chapter.filename).unlink()
    done = jaxbook("check")
    assert done.returncode == 0
    assert not {"✓", "✗"} & set(done.stdout)
    assert "Next: ball_speeds" in done.stdout


def test_check_shows_a_failure_on_any_console(tmp_path):
    (tmp_path / "answers.py").write_text("def ball_speeds(v): return (v**2).sum(1)")
    done = jaxbook("check", tmp_path / "answers.py", PYTHONIOENCODING="ascii")
    assert done.returncode == 1
    assert "Take the root" in done.stdout
    assert "Next: fix ball_speeds" in done.stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["init", "file"], "is a file"),
        (["lab", "file"], "is a file"),
        (["init", "file/below"], "Cannot write the notebooks"),
        (["run", "vmpa"], "Did you mean 'vmap'?"),
        (["run", "vmap", "--html", "file"], "Cannot use file as a folder"),
        (["check", "."], "holds no notebook"),
    ],
)
def test_an_error_is_one_line_and_a_non_zero_exit(tmp_path, monkeypatch, args, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("mine")
    result = CliRunner().invoke(main, args)
    assert result.exit_code == 1
    (line,) = result.output.splitlines()
    assert cause in line


def test_run_goes_on_after_a_chapter_that_fails(tmp_path, monkeypatch):
    def read(chapter):
        code = (
            "1 / 0" if chapter.name == "vmap" else f"import sys\nassert sys.prefix == {sys.prefix!r}\n6 * 7"
        )
        return nbformat.writes(new_notebook(cells=[new_code_cell(code)]))

    monkeypatch.setattr(Chapter, "read", read)
    result = CliRunner().invoke(main, ["run", "vmap", "0", "--html", str(tmp_path)])
    assert result.exit_code == 1
    assert "cell 1 raised ZeroDivisionError" in result.output
    assert [path.name for path in tmp_path.iterdir()] == ["00_start_here.html"]
    assert "<pre>42</pre>" in (tmp_path / "00_start_here.html").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="The advice is for Linux.")
def test_info_says_what_to_install_for_an_unused_gpu(tmp_path, monkeypatch):
    driver = tmp_path / "nvidia-smi"
    driver.write_text("#!/bin/sh\necho 'GPU 0: NVIDIA T4 (UUID: GPU-1)'")
    driver.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAX_PLATFORMS", raising=False)
    monkeypatch.setattr(jax, "default_backend", lambda: "cpu")
    output = CliRunner().invoke(main, ["info"]).output
    assert "not using: NVIDIA T4." in output
    assert f'"jax[cuda12]=={jax.__version__}"' in output


def test_info_names_a_platform_that_does_not_exist():
    done = jaxbook("info", JAX_PLATFORMS="abacus")
    assert done.returncode == 1
    assert "JAX_PLATFORMS=abacus" in done.stderr
