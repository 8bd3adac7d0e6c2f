"""What an exercise consists of."""

import inspect
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..boxes import Markdown
from . import wording
from .failures import Failure, Matcher, Raised
from .snippets import complete, define, read_answer
from .techniques import Technique, merge_rules
from .trials import AnswerKey, Trial
from .values import Values

AdviceKey = type[Failure] | Matcher | str

COMMON_RULES = (
    "Unless an exercise says otherwise, your answer must be right both with and without `jit`, and must not "
    "use a callback to leave JAX. Whole numbers must be exact, and others right to about four digits. It is "
    "also tried on any hard inputs that the task allows: ties, zeros, and units that make the numbers very "
    "small or large. The tolerance shrinks or grows with them. Unless the task says otherwise, data are "
    "float32, and indices and counts are int32. They are finite, and far from the limits of those types."
)
"""What every exercise checks. Chapter 0 and each hand-out say it once."""

_LEVELS = {1: "easy", 2: "medium", 3: "hard"}


class Solution(Markdown):
    """An exercise's answer, as text to read and as parts to use."""

    code: str
    """Source that runs by itself and defines the answer."""
    why: str
    other_way: str
    """The source of a differently built answer."""
    contrast: str
    """How the other way differs."""

    def __new__(cls, code: str, why: str, other_way: str, contrast: str) -> "Solution":
        code, other_way = complete(code), complete(other_way)
        why, contrast = inspect.cleandoc(why), inspect.cleandoc(contrast)
        self = super().__new__(
            cls,
            f"```python\n{code}\n```\n\n**Why it works.** {why}\n\n"
            f"**Another way.** {contrast}\n\n```python\n{other_way}\n```",
        )
        self.code, self.why, self.other_way, self.contrast = code, why, other_way, contrast
        return self

    def __getnewargs__(self) -> tuple[str, str, str, str]:  # type: ignore[override]
        return self.code, self.why, self.other_way, self.contrast


_WITHHELD = Solution("", "", "", "")


@dataclass(frozen=True, repr=False, eq=False)
class Exercise:
    """One exercise. Its private parts are the solution, and the references inside `values`."""

    name: str
    """The function or class that the learner writes."""
    _: KW_ONLY
    level: int
    task: str
    """What the answer must do, in Markdown. `statement` adds the rules that are checked."""
    starter: str
    hints: Sequence[str]
    """From a question to a method."""
    values: Sequence[Values] = ()
    techniques: Sequence[Technique] = ()
    advice: Mapping[AdviceKey, str] = field(default_factory=dict)
    """What to say, in place of the usual advice, about a failure. The first key that matches wins.

    A key is a kind of failure, a condition such as `Raised.matching(pattern)`, or a regular expression
    for the feedback's first paragraph and the error's message."""
    solution: Solution
    chapter: str | None = None
    answer_key: AnswerKey = AnswerKey()

    @classmethod
    def from_folder(cls, file: str, **parts: Any) -> "Exercise":
        """The exercise that is named after the folder of `file`, and has its starter and solutions there."""
        folder = Path(file).parent
        (why, code), (contrast, other_way) = (
            read_answer(folder / name) for name in ("solution.py", "other_way.py")
        )
        starter = (folder / "starter.py").read_text(encoding="utf-8-sig").strip()
        return cls(folder.name, starter=starter, solution=Solution(code, why, other_way, contrast), **parts)

    def __post_init__(self) -> None:
        if not self.name.isidentifier() or keyword.iskeyword(self.name):
            raise ValueError(
                f"An exercise is named after a function or class, which {self.name!r} cannot be."
            )
        if self.level not in _LEVELS:
            raise ValueError(f"The level of {self.name!r} must be 1, 2 or 3, got {self.level!r}.")
        if isinstance(self.hints, str) or not self.hints:
            raise ValueError(f"The hints of {self.name!r} must be a list of at least one string.")
        for what, given, kind in (
            ("values", self.values, Values),
            ("techniques", self.techniques, Technique),
        ):
            if not isinstance(given, Sequence) or not all(isinstance(each, kind) for each in given):
                raise TypeError(f"The {what} of {self.name!r} must be a list of `{kind.__name__}`.")
        if not all(callable(each.cases) for each in self.values):
            raise TypeError(
                f"The cases of {self.name!r} must be a function, such as `lambda rng: [Case(...)]`."
            )
        if not self.values and not self.techniques:
            raise ValueError(f"{self.name!r} has neither values nor techniques, so any answer would pass.")
        for key in self.advice:
            if not (
                issubclass(key, Failure)
                if isinstance(key, type)
                else callable(key) or isinstance(key, str | re.Pattern)
            ):
                raise TypeError(
                    f"The advice of {self.name!r} has the key {key!r}. Use a kind of failure, such as "
                    '`WrongShape`, or `Raised.matching("TypeError")` for an error.'
                )
        object.__setattr__(self, "task", inspect.cleandoc(self.task))
        object.__setattr__(self, "starter", complete(self.starter))
        object.__setattr__(self, "hints", tuple(map(inspect.cleandoc, self.hints)))

    @property
    def rules(self) -> list[str]:
        """Everything that is checked beyond `COMMON_RULES`, one sentence each."""
        rules = [rule for values in self.values for rule in values.rules]
        rules += [technique.rule for technique in self.techniques]
        if self.values and not any(values.jit for values in self.values):
            rules += [] if any("`jit`" in rule for rule in rules) else ["The check adds no `jit` around it."]
        return merge_rules(rules)

    @property
    def statement(self) -> str:
        """The task, followed by the rules. They come from the checks, so none can go unstated."""
        return Markdown(f"{self.task}\n\n*Also checked:* {' '.join(self.rules)}" if self.rules else self.task)

    @property
    def difficulty(self) -> str:
        """The level as a word."""
        return _LEVELS[self.level]

    @property
    def starter_cell(self) -> str:
        """The code cell in which the learner answers."""
        return f'{self.starter}\n\n\ncheck("{self.name}", {self.name})'

    @property
    def is_assigned(self) -> bool:
        """Whether it is set as an assignment, so that its solution is withheld."""
        return self.solution is _WITHHELD

    def as_assigned(self) -> "Exercise":
        """A copy without the solution."""
        return replace(self, solution=_WITHHELD)

    def define(self, code: str) -> Any:
        """Run the source of an answer by itself, and return the function or class that it defines."""
        return define(code, self.name)

    def trials(self, rng: np.random.Generator) -> Iterator[list[Trial]]:
        """The cases of each `Values` in turn, drawn as a check draws them."""
        for group, values in enumerate(self.values):
            if not (cases := list(values.cases(rng))):
                raise ValueError(f"A `Values` of {self.name!r} has no cases, so any answer would pass it.")
            first = Trial(self.name, values, cases[0], (group, 0))
            yield [replace(first, case=case, position=(group, number)) for number, case in enumerate(cases)]

    def advise(self, failure: Failure) -> Failure:
        """The failure, with this exercise's own advice for it, if there is any."""
        for key, advice in self.advice.items():
            if _matches(key, failure):
                failure.advice = advice
                break
        return failure

    def __repr__(self) -> str:
        return f"Exercise({self.name!r}, chapter={self.chapter!r}, level={self.level})"


def _matches(key: AdviceKey, failure: Failure) -> bool:
    if isinstance(key, type):
        return isinstance(failure, key)
    if callable(key):
        return key(failure)
    error = failure.error if isinstance(failure, Raised) else ""
    return bool(re.search(key, f"{wording.headline(failure)}\n{error}"))
