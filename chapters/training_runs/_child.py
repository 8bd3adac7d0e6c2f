"""The script that `run_and_kill` starts. Its argument is a folder that holds the job."""

import itertools
import os
import pickle
import sys
from pathlib import Path


def main(folder: Path) -> None:
    with (folder / "job").open("rb") as job:
        sys.path[:], settings = pickle.load(job)
        # Only now is the parent's search path in place.
        import cloudpickle
        import jax

        for name, value in settings.items():
            jax.config.update(name, value)
        run, args, after = pickle.load(job)

    running = iter(run(*args))  # It needs a name: a generator that is discarded runs its `finally`.
    # Each item is copied as it arrives, since the next step may change it or donate its arrays.
    items = [pickle.loads(cloudpickle.dumps(item)) for item in itertools.islice(running, after)]
    if len(items) < after:
        sys.exit(f"The run yielded only {len(items)} items, and was to be killed after {after}.")
    (folder / "unfinished").write_bytes(cloudpickle.dumps(items))
    (folder / "unfinished").rename(folder / "items")

    sys.stdin.read()  # This returns only if the parent has died.
    os._exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
