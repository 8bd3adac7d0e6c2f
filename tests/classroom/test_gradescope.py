"""The autograder zip, unpacked and run as Gradescope does."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from jaxbook import solution
from jaxbook.classroom.gradescope.archive import limits_for

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_limits_fit_in_ten_minutes(assignment):
    limits = limits_for(assignment("timeout = 1000\ntitle = 'A'\n[points]\ncount_votes = 1\nlookup_or = 1"))
    assert limits.timeout < limits.wall < 300


@pytest.mark.slow
@pytest.mark.once
def test_the_scripts_install_and_grade(tmp_path, jaxbook, notebook):
    jaxbook("assign", EXAMPLES / "quiz.toml", "--out", tmp_path, "--gradescope")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "quiz-autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert b"ptp" not in archive.read("assignment.json")
        archive.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    # This interpreter's own folder, which has pip and spares uv a download.
    env = os.environ | {"PATH": f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.environ['PATH']}"}
    env.pop("UV_PROJECT_ENVIRONMENT", None)
    subprocess.run(["bash", root / "source" / "setup.sh"], check=True, env=env, cwd=tmp_path)

    def run(text):
        (root / "submission").mkdir(exist_ok=True)
        (root / "submission" / "quiz.ipynb").write_text(text)
        subprocess.run(["bash", root / "run_autograder"], check=True, cwd=tmp_path)
        return json.loads((root / "results" / "results.json").read_text())

    results = run(
        notebook("def row_spreads(xs):\n    return xs.max(0) - xs.min(0)", solution("count_votes").code)
    )
    assert (results["score"], results["output_format"]) == (2, "text")
    fields = ("name", "score", "max_score", "status", "output_format", "visibility")
    assert [[test[field] for field in fields] for test in results["tests"]] == [
        ["row_spreads", 0, 3, "failed", "text", "after_published"],
        ["count_votes", 2, 2, "passed", "text", "after_published"],
    ]
    assert "measured the columns" in results["tests"][0]["output"]
    results = run("{")
    assert results["score"] == 0 and "its JSON breaks" in results["output"]
