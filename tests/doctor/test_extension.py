"""`%load_ext jaxbook`, in a real kernel."""

import re

import pytest
from jupyter_client.manager import start_new_kernel

WRONG = "import jax.numpy as jnp\nprices = jnp.ones(3)\nprices[0] = 5"


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel):
    def outputs(code):
        messages = []
        kernel.execute_interactive(code, output_hook=messages.append, stop_on_error=False, timeout=120)
        return [
            (m["msg_type"], m["content"])
            for m in messages
            if m["msg_type"] not in ("status", "execute_input")
        ]

    assert outputs("%load_ext jaxbook") == []
    yield outputs
    outputs("%unload_ext jaxbook")


def kinds(outputs):
    return [kind for kind, _ in outputs]


def test_the_explanation_follows_the_original_traceback(run):
    outputs = run(WRONG)
    assert kinds(outputs) == ["error", "display_data"]
    (_, error), (_, shown) = outputs
    assert "immutable" in error["evalue"] and error["traceback"]
    assert shown["data"]["text/plain"].startswith("✗ item-assignment, line 3\n")
    assert "<code>prices = prices.at[0].set(5)</code>" in shown["data"]["text/html"]


def test_the_line_may_be_in_an_earlier_cell(run):
    run("import jax\n%pwd\ndef loss(w, x):\n    return (w * x - 1) ** 2")
    text = run("jax.grad(loss)(1.0, jax.numpy.ones(3))")[-1][1]["data"]["text/plain"]
    assert re.match(r"✗ grad-non-scalar, line 4.*\s+return \(w \* x - 1\) \*\* 2", text)


def test_a_cell_with_magics_is_still_quoted(run):
    text = run(f"%pwd\n{WRONG}")[-1][1]["data"]["text/plain"]
    assert "prices.at[0].set(5)" in text


@pytest.mark.parametrize("code", ["1 / 0", "(1, 2)[0] = 3", "def ("])
def test_other_errors_get_nothing_more(run, code):
    assert kinds(run(code)) == ["error"]


def test_loading_twice_explains_once(run):
    run("%reload_ext jaxbook\nimport jaxbook\njaxbook.load_ipython_extension(get_ipython())")
    assert kinds(run(WRONG)) == ["error", "display_data"]


def test_unloading_stops_it(run):
    run("%unload_ext jaxbook")
    assert kinds(run(WRONG)) == ["error"]
