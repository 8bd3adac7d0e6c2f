"""Put a job's new process under its limits, before any of a student's code runs."""

import contextlib
import math
import os
import pwd
import resource
from pathlib import Path
from typing import Any


def confine(scratch: str, settings: dict[str, Any]) -> None:
    """Give this process its own session, folder and limits, and drop root's rights if it has them."""
    os.setsid()
    with open(os.devnull, "r+b") as nowhere:
        for stream in (0, 1, 2):
            os.dup2(nowhere.fileno(), stream)
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    with contextlib.suppress(OSError):  # If the machine runs out of memory, Linux should kill this first.
        Path("/proc/self/oom_score_adj").write_text("1000")
    limits = {
        resource.RLIMIT_CPU: math.ceil(settings["timeout"]) + 2,  # In case the supervisor is stopped.
        resource.RLIMIT_DATA: int(settings["memory"] * 2**20),  # Under RLIMIT_AS, JAX aborts.
        resource.RLIMIT_FSIZE: settings["largest_file"],
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError, OSError):  # The limit is lower already, or macOS has none.
            resource.setrlimit(kind, (limit, limit))
    if settings["user"]:
        user = pwd.getpwnam(settings["user"])
        os.chown(scratch, user.pw_uid, user.pw_gid)
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)
