"""Grade one submission on Gradescope. The argument is the folder of source, submission and results."""

import json
import sys
from pathlib import Path
from typing import Any

from ...files import write_atomically
from ..collecting.submissions import Submission
from ..collecting.uploads import open_download
from ..running.conditions import Conditions
from ..running.judging import Judge
from ..running.pool import Pool
from ..running.sandbox import Limits, why_not_isolated
from ..setting.questions import Question


def main(root: Path) -> None:
    """Write results/results.json."""
    settings = json.loads((root / "source" / "assignment.json").read_bytes())
    judges = [Judge(Question(**question)) for question in settings["questions"]]
    private = [root / name for name in ("source", "results", "submission")]
    isolated = not why_not_isolated(private)
    with (
        open_download(root / "submission", []) as (uploads, _),
        Pool(judges, Conditions(Limits(**settings["limits"]), isolated), private, jobs=1) as pool,
    ):
        submission = Submission("student", uploads=uploads)
        (record,) = pool.map(lambda each, sandbox: pool.grade(each, None, sandbox), [submission])
    tests: list[dict[str, Any]] = [
        {
            "name": name,
            "score": points * record.marks[name].passed,
            "max_score": points,
            "status": "passed" if record.marks[name].passed else "failed",
            "output": record.marks[name].message,
            "output_format": "text",
            "visibility": settings["visibility"],
        }
        for name, points in settings["points"].items()
    ]
    # Students see this at once, in time to hand in another file.
    absent = [name for name, mark in record.marks.items() if mark.status in ("missing", "not started")]
    summary = f"No answer was found for {', '.join(absent)}." if absent else "Every question has an answer."
    results = {
        "score": round(sum(test["score"] for test in tests), 5),
        "output": "\n".join([*record.notes, *record.problems, summary]),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
