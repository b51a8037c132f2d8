"""The little that is kept in memory about each result, so that a large class stays small."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from support.checks.engine import OUR_FAULT


@dataclass(frozen=True)
class Mark:
    name: str
    score: float = 0
    parts: dict[str, float] = field(default_factory=dict)
    mistakes: set[tuple[str, str]] = field(default_factory=set)  # (diagnosis, part)
    caught: set[str] = field(default_factory=set)  # mutants
    survived: set[str] = field(default_factory=set)
    error: str = ""  # why there is no score to rely on
    reused: bool = False
    missing_protections: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, name: str, result: dict[str, Any]) -> Mark:
        """Read a results.json."""
        parts: dict[str, float] = {}
        mistakes, caught, survived = set(), set(), set()
        for test in result["tests"]:
            part, extra = test["tags"][0], test["extra_data"]
            parts[part] = round(parts.get(part, 0) + test["score"], 2)
            mistakes |= {(extra[k], part) for k in ("diagnosis", "further_diagnosis") if k in extra}
            caught.update(extra.get("caught", ()))
            survived.update(extra.get("survived", ()))
        ours = sorted(part for diagnosis, part in mistakes if diagnosis == OUR_FAULT)
        error = f"the grader itself failed in {', '.join(ours)}" if ours else ""
        return cls(name, result["score"], parts, mistakes, caught, survived, error)
