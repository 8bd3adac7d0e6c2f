"""`jaxbook assign` and `jaxbook grade`."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from .. import classroom

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_out = click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Write here.",
)


@click.command()
@click.argument("toml", type=_FILE)
@_out
@click.option("--gradescope", is_flag=True, help="Also write an autograder zip for Gradescope.")
def assign(toml: Path, out: Path, gradescope: bool) -> None:
    """Write the students' notebook for the assignment in a TOML file.

    It first proves that each solution passes and each starter does not.
    """
    with _clear_errors("Interrupted."):
        classroom.assign(classroom.read_assignment(toml), out, gradescope)


@click.command()
@click.argument("toml", type=_FILE)
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@_out
@click.option("--roster", type=_FILE, help="Fill in a copy of this Canvas gradebook or Moodle worksheet.")
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1),
    help="How many to grade at once.  [default: one for each core]",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86400, min_open=True),
    help="CPU seconds for each question.  [default: the TOML file's, or 30]",
)
@click.option(
    "--isolation",
    type=click.Choice(["on", "auto", "off"]),
    default="on",
    show_default=True,
    help="Run students' code in bubblewrap: always, only where it works, or never.",
)
@click.option("--force", is_flag=True, help="Run every answer again, even if nothing has changed.")
def grade(
    toml: Path,
    submissions: Path,
    out: Path,
    roster: Path | None,
    jobs: int | None,
    timeout: float | None,
    isolation: str,
    force: bool,
) -> None:
    """Grade a folder or a zip of notebooks and .py files, plain or as Canvas or Moodle names them.

    Run it again after an interruption or a late submission: it regrades only what has changed. Marks
    that you set in DIR/overrides.csv are kept.
    """
    with _clear_errors("Interrupted. The finished students are saved; run the same command to go on."):
        assignment = classroom.read_assignment(toml)
        assignment = replace(assignment, timeout=timeout or assignment.timeout)
        classroom.grade(assignment, submissions, out, roster, jobs, isolation, force)


@contextlib.contextmanager
def _clear_errors(interrupted: str) -> Iterator[None]:
    if os.name != "posix":
        raise click.ClickException("The classroom commands need Linux or macOS. On Windows, run them in WSL.")
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with _on_the_cpu():
            yield
    except classroom.Refusal as refusal:
        raise click.ClickException(str(refusal).strip()) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        path = error.filename2 or error.filename
        raise click.ClickException(f"Cannot use {path}: {error.strerror}." if path else f"{error}.") from None
    except KeyboardInterrupt:
        click.echo(f"\n{interrupted}", err=True)
        raise SystemExit(130) from None
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextlib.contextmanager
def _on_the_cpu() -> Iterator[None]:
    """Students' answers run there, and so must the references: a GPU rounds matrix products far more."""
    if "jax" not in sys.modules:
        os.environ["JAX_PLATFORMS"] = "cpu"
    import jax

    with jax.default_device(jax.devices("cpu")[0]), jax.default_matmul_precision("highest"):
        yield
