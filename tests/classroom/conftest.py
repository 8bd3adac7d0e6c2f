"""What the classroom tests share."""

import csv
import functools
import json
import subprocess
import sys

import pytest

from jaxbook.checking import catalogue
from jaxbook.classroom.running.sandbox import why_not_isolated
from jaxbook.classroom.setting.assignment import read_assignment

_why_not_isolated = functools.cache(lambda: why_not_isolated([]))


@pytest.fixture(autouse=True)
def no_assignment_stays_open(monkeypatch):
    monkeypatch.setattr(catalogue, "_registered", {})


@pytest.fixture(scope="session")
def bubblewrap():
    if reason := _why_not_isolated():
        pytest.skip(reason)


@pytest.fixture(scope="session")
def jaxbook():
    """Run the command line, and expect this exit status."""

    def run(*args, status=0):
        command = [sys.executable, "-m", "jaxbook", *map(str, args)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def notebook():
    """The text of a notebook with these code cells."""

    def text(*sources, outputs=(), kernel="python3"):
        cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []} for source in sources]
        cells[0]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": each} for each in outputs]
        metadata = {"kernelspec": {"name": kernel}}
        return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})

    return text


@pytest.fixture(scope="session")
def read_grades():
    def read(out):
        with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    return read


@pytest.fixture
def assignment(tmp_path):
    """Read an assignment from the content of its file."""

    def read(content='title = "Homework 1"\n[points]\ncount_votes = 2\nlookup_or = 3\n'):
        (tmp_path / "hw.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_assignment(tmp_path / "hw.toml")

    return read
