"""What a part concludes about one check. It holds no points, so it can be marked again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from support.checks.mistake import Mistake
from support.checks.student import Outcome
from support.checks.task import Task
from support.checks.trouble import BEYOND_REPAIR, Place, Trouble

ONE_FAULT = 0.5  # the credit of a check that fails only through one mistake with no price


@dataclass(frozen=True, eq=False)
class Probe:
    """A failing case, in a form that can be tried again on edited code."""

    task: Task
    inputs: Sequence[Any]  # run one after another, in one process
    passes: Callable[[list[Outcome]], bool]
    steps: int  # lines of the student's code, after which a run counts as endless
    words: Sequence[str] = ()  # that the answer has to spell exactly, such as the keys of a dict
    #: Says how far a run got, even one that raised. More is further. By default, not raising is.
    progress: Callable[[list[Outcome]], tuple[float, ...]] = lambda seen: (not seen[-1].trouble,)


@dataclass(frozen=True)
class Verdict:
    credit: float = 1  # the share of the check's points that was earned
    text: str = ""  # the failing case and what went wrong on it, or a note beside a pass
    diagnosis: str | None = None  # a stable id for the mistake, when we know it
    data: dict[str, Any] = field(default_factory=dict)  # for the result's extra_data
    example: Any = None  # the failing case itself, for `lab.py watch`
    printed: str = ""  # by the student's code, on that case
    #: Small failing cases on which to try edits. Without any, the part's own calls are used.
    probes: tuple[Probe, ...] = field(default=(), compare=False)
    _: KW_ONLY
    mistake: Mistake | None = None  # whose hint is shown
    outcome: str = ""  # what went wrong on the case, in a sentence that can stand alone
    test: str = ""  # for the student to paste
    preface: str = ""  # a note on the whole part, which is shown above its faults
    trouble: Trouble | None = None  # what stopped the code, if anything did
    #: Returns the places of the fault. It is given a `diagnosis.trace.Tracing` to find them with.
    locate: Callable[[Any], Sequence[Place]] | None = field(default=None, compare=False)
    #: Likewise, but only a guess. These places are shown if nothing better is found.
    suspect: Callable[[Any], Sequence[Place]] | None = field(default=None, compare=False)
    #: Further faults for which the same check fails. Each keeps its `credit` of what is left.
    also: tuple[Verdict, ...] = ()
    repairable: bool = True  # False if no slip is to be sought
    #: Verdicts with equal causes are one finding. A copy of a verdict keeps its cause.
    cause: Hashable = field(default_factory=object, compare=False)
    #: Returns this verdict with its text, where that takes work. Only what is shown is explained.
    explain: Callable[[], Verdict] | None = field(default=None, compare=False)

    @property
    def failed(self) -> bool:
        return self.credit < 1

    @classmethod
    def together(cls, *verdicts: Verdict) -> Verdict:
        """Return one verdict with the faults of them all, or a pass if they have none."""
        faults = [replace(f, also=()) for v in verdicts if v.failed for f in (v, *v.also)]
        return replace(faults[0], also=tuple(faults[1:])) if faults else cls()

    @classmethod
    def of(cls, mistake: Mistake | None, text: str, credit: float = 0) -> Verdict:
        """Return a failure, which is named as `mistake` if there is one."""
        if not mistake:
            return cls(credit, text)
        return cls(credit, text, mistake.id, mistake=mistake)

    @classmethod
    def troubled(cls, trouble: Trouble, context: str = "") -> Verdict:
        """Return the failure of code that gave no answer. `context` says on which case."""
        return cls(
            0,
            f"{context}\n\n{trouble}".strip(),
            trouble.kind,
            outcome=trouble.message,
            trouble=trouble,
            repairable=trouble.kind not in BEYOND_REPAIR,
            cause=trouble,
        )
