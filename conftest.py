"""Options for the whole test run, notebooks included."""

import os

import pytest

# Several processes share one GPU, and by default the first takes most of its memory.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow suites")
    parser.addoption("--require-gpu", action="store_true", help="fail if JAX picks the CPU")


def pytest_configure(config):
    import jax
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=15)
    settings.load_profile("seeded")
    if config.getoption("--require-gpu") and jax.default_backend() == "cpu":
        raise pytest.UsageError("A GPU is required, but JAX picked the CPU. Run `jaxbook info` for advice.")


def pytest_report_header():
    import jax

    from jaxbook.devices import describe_devices

    return f"JAX {jax.__version__}, device: {describe_devices()}"


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
