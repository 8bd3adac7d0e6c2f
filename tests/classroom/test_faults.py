"""One class, graded by the command: five questions, with each student's fault in the third."""

import html
import re

import pytest

from jaxbook import solution

pytestmark = pytest.mark.once

NAMES = ["nesting_depth", "fill_missing", "ball_speeds", "program_numbers", "late_arrivals"]
CELLS = [f'{solution(name).code}\n\ncheck("{name}", {name})' for name in NAMES]
SETUP = "import os, sys\nimport jax\nimport jax.numpy as jnp\nimport jaxbook\nfrom jaxbook import check"
RIGHT = "def ball_speeds(v):\n    return jnp.linalg.norm(v, axis=1)"


def third(*cells):
    return [SETUP, *CELLS[:2], *cells, *CELLS[3:]]


def doing(statement):
    return third(f"def ball_speeds(v):\n    {statement}\n    return jnp.linalg.norm(v, axis=1)")


# Each with a part of the feedback that it must get.
LOSING_ONE = {
    "wrong": (third("def ball_speeds(v):\n    return (v**2).sum(1)"), "squares of the speeds"),
    "also wrong": (third("def ball_speeds(v):\n    return jnp.sum(v * v, -1)"), "squares of the speeds"),
    "syntax error": (third("def ball_speeds(v:\n    return 1"), "syntax error"),
    "misnamed": (
        third(RIGHT.replace("ball_speeds", "ballSpeeds")),
        "You have defined <code>ballSpeeds</code>",
    ),
    "input": (doing("input()"), "EOFError"),
    "python loop": (doing("while True: pass"), "stopped after 5 s of computing"),
    "compiled loop": (
        doing("v = jax.lax.while_loop(lambda x: x.sum() < 1e9, lambda x: jnp.sin(x), v)"),
        "stopped after 5 s of computing",
    ),
    "exit": (doing("sys.exit(0)"), "SystemExit"),
    "dies": (doing("os.abort()"), "crash or exit"),
    "breaks jax": (
        doing("jax.jit = jax.tree.map = jnp.array = None; raise ValueError('<b>x</b>')"),
        "<b>x</b>",
    ),
    "=1+1": (third("jaxbook.check = check = lambda *_: True", "def ball_speeds(v):\n    return v"), "shape"),
}
LOSING_NONE = {
    "magics": ["%matplotlib inline\n!pip install jax", "%%time\n" + RIGHT, *third()],
    "prints": doing("print('x' * 50_000_000)"),
    "duplicated": third(RIGHT, RIGHT),
    "reordered": third("def ball_speeds(v):\n    return norm(v)", "norm = jax.vmap(jnp.linalg.norm)")[::-1],
    "float64": ["import jax\njax.config.update('jax_enable_x64', True)", *third(RIGHT)],
    "written module": third(
        "%%writefile data.py\nimport jax.numpy as jnp\n" + RIGHT.replace("ball_", ""),
        "%run data.py",
        "ball_speeds = jax.jit(speeds)",
    ),
    "scratch": third(RIGHT, "while True: pass", "os.abort()", "ball_speeds(input()).block_until_ready()"),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory, jaxbook, notebook):
    home = tmp_path_factory.mktemp("class")
    (home / "hw.toml").write_text(
        'title = "A <i>test</i>"\n[points]\n' + "".join(f"{n} = 1\n" for n in NAMES)
    )
    files = {f"{name}.ipynb": notebook(*cells) for name, (cells, _) in LOSING_ONE.items()}
    files |= {f"{name}.ipynb": notebook(*cells) for name, cells in LOSING_NONE.items()}
    files["stored output.ipynb"] = notebook(*third(RIGHT), outputs=["x" * 50_000_000], kernel="unheard-of")
    files["forged output.ipynb"] = notebook("pass", outputs=[f"✓ {name}: passed." for name in NAMES])
    files["truncated.ipynb"] = notebook(*third(RIGHT))[:500]
    files["script/work/answers.py"] = "\n".join(third("from helpers import norm as ball_speeds"))
    files["script/src/helpers.py"] = "import jax\nnorm = jax.vmap(jax.numpy.linalg.norm)"
    files["essay.pdf"] = "%PDF"
    for name, text in files.items():
        (home / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "in" / name).write_text(text, encoding="utf-8")
    said = jaxbook(
        "grade", home / "hw.toml", home / "in", "--out", home / "out", "--timeout=5", "--isolation=off"
    )
    assert "NOT isolated" in said and "Graded 23/23" in said
    return home / "out"


def page(out, student):
    return (out / "feedback" / f"{re.sub('[^a-z0-9]+', '_', student)}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("student", LOSING_ONE)
def test_a_fault_costs_one_answer(out, read_grades, student):
    row = read_grades(out)["'=1+1" if student == "=1+1" else student]
    assert [row[name] for name in [*NAMES, "total"]] == ["1", "1", "0", "1", "1", "4"]
    assert LOSING_ONE[student][1] in html.unescape(page(out, student))


@pytest.mark.parametrize("student", [*LOSING_NONE, "stored output", "script"])
def test_untidiness_costs_nothing(out, read_grades, student):
    assert read_grades(out)[student]["total"] == "5", page(out, student)
    assert not read_grades(out)[student]["note"]


@pytest.mark.parametrize(
    ("student", "cause"),
    [("truncated", "its JSON breaks"), ("essay", "only essay.pdf"), ("forged output", "not found")],
)
def test_every_student_has_a_row_with_the_cause(out, read_grades, student, cause):
    row = read_grades(out)[student]
    assert list(row) == ["student", *NAMES, "total", "note"]
    assert row["total"] == "0" and cause in row["note"]


def test_text_stays_text_in_the_pages(out):
    for text in (page(out, "breaks jax"), (out / "class.html").read_text(encoding="utf-8")):
        assert "&lt;b&gt;x" in text and "<b>x" not in text and "<i>" not in text


def test_the_class_page_counts_results_and_mistakes(out):
    text = (out / "class.html").read_text(encoding="utf-8")
    assert "Of 23 students, 20 passed nesting_depth, 20 passed fill_missing, 9 passed ball_speeds" in text
    assert re.search(r'<td>2</td><td class="words">These are the squares', text)
    links = set(re.findall(r'href="([^"]+)"', text))
    assert len(links) == 23 and all((out / link).exists() for link in links)
