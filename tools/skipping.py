"""A pytest plugin for the two things that are not our faults: no hub, and a library that lags behind JAX."""

import functools
import importlib
import os
from collections.abc import Generator

import pytest

from jaxbook.contents import CHAPTERS
from jaxbook.extras import MODULES, MissingLibrary, require

_HUB = "The Hugging Face hub cannot be reached, so the tests that need GPT-2's real weights were skipped."
_LAG = "A library lags behind JAX, so the tests that need it were skipped"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--skip-lagging", action="store_true", help="skip what needs a library that does not import"
    )


@functools.cache
def _hub_is_there() -> bool:
    gpt2 = importlib.import_module("jaxbook.chapters.gpt2")
    try:
        gpt2.download("distilbert/distilgpt2")
    except gpt2.ModelUnavailable:
        return False
    return True


def pytest_runtest_setup(item: pytest.Item) -> None:
    chapter = next((each.name for each in CHAPTERS if each.stem in item.nodeid), None)
    if chapter:
        importlib.import_module(f"jaxbook.chapters.{chapter}")  # A lesson would only print the error.
    if item.get_closest_marker("every_library"):
        require(*(module for modules in MODULES.values() for module in modules))
    runs_gpt2 = chapter == "gpt2" and item.path.suffix == ".ipynb"
    if (runs_gpt2 or item.get_closest_marker("hub")) and not _hub_is_there():
        pytest.skip(_HUB)


def _lag(config: pytest.Config, error: BaseException | None) -> str:
    if not (config.getoption("--skip-lagging") and isinstance(error, MissingLibrary)):
        return ""
    return f"{_LAG}: importing {error.name} raised {error.__cause__!r}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if reason := _lag(item.config, call.excinfo and call.excinfo.value):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, reason)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    # pytest wraps an ImportError of a test module in an error of its own.
    failure = getattr(getattr(report, "call", None), "excinfo", None)
    if reason := _lag(collector.config, failure and failure.value.__cause__):
        report.outcome, report.longrepr = "skipped", (str(collector.path), 0, reason)
    return report


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    reasons = {
        each.longrepr[2].removeprefix("Skipped: ") for each in terminalreporter.stats.get("skipped", [])
    }
    for reason in sorted(each for each in reasons if each.startswith((_HUB, _LAG))):
        terminalreporter.write_line("::warning::" * ("GITHUB_ACTIONS" in os.environ) + reason, yellow=True)
