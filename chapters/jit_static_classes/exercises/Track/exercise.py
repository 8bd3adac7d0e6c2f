from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.chapters.jit_static_classes._methods import Method
from jaxbook.checking import Case, Exercise, Technique, Values, hard, require

_HEIGHT_AT = Method("Track", "height_at", "Do `__hash__` and `__eq__` both work?", static_argnums=(0,))


def _track_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (
        first := Case(settings=[(4.0, 2.0), (4.0, 4.0), (8.0, 4.0), (2.0, 4.0), (-2.0, 4.0)], position=1.0)
    )
    yield Case(
        settings=[(-1.0, 1.0), (-2.0, 1.0)],
        position=rng.uniform(0.2, 0.8, size=2),
        think="In Python, −1.0 and −2.0 have equal hashes. These are two different tracks all the same.",
    )
    yield hard.vary(
        first,
        {
            "settings": [(2.0**-30, 2.0**-29), (2.0**-29, 2.0**-29), (2.0**-29, 2.0**-28)],
            "position": 2.0**-30,
        },
        "The fields of these tracks are tiny, and so are the differences. They are three different tracks.",
        scale=2.0**-30,
    )


def _equal_tracks_share(answer: Any, _: np.random.Generator) -> None:
    think = "The second is a new object. Does your class compare by identity, or by its fields?"
    _HEIGHT_AT.require_one_trace(answer, [(4.0, 2.0), (4.0, 2.0)], 1.0, think)


def _track_is_frozen(answer: Any, _: np.random.Generator) -> None:
    for height, name in [(4.0, "height"), (4.0, "spacing"), (0.0, "height")]:
        track = answer(height, 2.0)
        try:
            setattr(track, name, 3.0)
        except Exception:
            continue
        require(
            False,
            f"On `Track({height}, 2.0)`, `track.{name} = 3.0` raised no error.\n\nThe cache keeps the object "
            "itself as its key, so a change can leave a stale program behind. Forbid the change.",
        )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A test track has a bump of a given `height` every `spacing` metres. Its method is already right,
        but `jit` refuses a `Track` as a static argument. Repair the class, so that it is accepted and
        cannot give a stale answer.
    """,
    hints=[
        "Try `hash(Track(4.0, 2.0))`. Why might Python refuse to hash this object?",
        "A dataclass compares by its fields, but gives no hash for as long as they can change.",
        "Write `@dataclass(frozen=True)`.",
    ],
    values=[
        Values(
            _track_cases,
            lambda settings, position: [h * np.sin(np.pi * position / s) ** 2 for h, s in settings],
            call=_HEIGHT_AT.in_turn,
            shown="[jitted(Track(*s), position) for s in settings]",
            rule="As a static argument of one jitted function, each `Track` gives its own heights.",
            jit=False,
            think="Each track gives height · sin²(π · position / spacing), with its own fields. Did this one "
            "get an earlier one's program? `==` must notice a change in every field.",
        )
    ],
    techniques=[
        Technique("Two tracks with equal fields share one trace.", _equal_tracks_share),
        Technique("Assigning to either field raises an error.", _track_is_frozen),
    ],
)
