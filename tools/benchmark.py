"""Measure the figures in docs/performance.md."""

import statistics
import time

import click
import jax

from jaxbook import check, exercises
from jaxbook.checking.snippets import define
from jaxbook.devices import describe_devices


@click.group(help=__doc__)
def main() -> None:
    click.echo(f"JAX {jax.__version__} on {describe_devices()}")


@main.command()
def checks() -> None:
    """Time `check` once on every exercise's solution. A right answer goes through every test."""
    seconds = {}
    for exercise in exercises():
        answer = define(exercise.solution.code, exercise.name)
        start = time.perf_counter()
        result = check(exercise.name, answer)
        seconds[exercise.name] = time.perf_counter() - start
        if not result.passed:
            raise click.ClickException(str(result))
        click.echo(f"{exercise.name:26} {seconds[exercise.name]:5.2f} s")
    median, slowest = statistics.median(seconds.values()), max(seconds.values())
    click.echo(f"{len(seconds)} exercises: median {median:.2f} s, slowest {slowest:.2f} s")


if __name__ == "__main__":
    main()
