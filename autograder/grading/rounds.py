"""The result that a grade's rounds add up to. A part that has two rounds gets one report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import product

from support.checks.findings import Judgement
from support.checks.grading.loop import OUR_FAULT, Round
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import Entry, Fault, Report, in_order_shown, is_costly
from support.checks.points import total
from support.checks.verdict import Verdict

CUT_SHORT = Verdict(
    0,
    "Grading was cut short before this check. That is not a verdict on your code: "
    "please tell the course staff.",
    OUR_FAULT,
)


@dataclass(frozen=True)
class Result:
    """The judgements so far. It is always complete: a round that has none is reported cut short."""

    plan: Sequence[Round]
    slips: SlipPolicy
    build: dict[str, str]  # names the grader and the course that gave it
    judged: dict[str, Judgement]  # by the key of the round
    #: For the staff alone, by the same key: the edit, if any, that mends each finding.
    edits: dict[str, Sequence[str]] = field(default_factory=dict)
    upload_notes: Sequence[str] = ()
    missing_protections: frozenset[str] = frozenset()
    seconds: float = 0

    @cached_property
    def by_round(self) -> list[Report]:
        return [Report.of(step, self._judgement(step), self.slips) for step in self.plan]

    @property
    def notes(self) -> list[str]:
        """For the student, so only those of visible rounds."""
        visible = (self._judgement(step) for step in self.plan if step.visibility == "visible")
        warnings = (warning for judgement in visible for warning in judgement.warnings)
        return list(dict.fromkeys([*self.upload_notes, *warnings]))

    @cached_property
    def by_part(self) -> dict[str, list[Report]]:
        """The reports of each part's one or two rounds, that of the public cases first."""
        parts: dict[str, list[Report]] = {}
        for report in self.by_round:
            parts.setdefault(report.part, []).append(report)
        return parts

    @cached_property
    def reports(self) -> list[Report]:
        """One report for each part."""
        return [reduce(merged, reports) for reports in self.by_part.values()]

    @property
    def score(self) -> float:
        return total(report.score for report in self.reports)

    def _judgement(self, step: Round) -> Judgement:
        return self.judged.get(step.key) or Judgement.of([CUT_SHORT] * len(step.part.checks))


def merged(public: Report, unseen: Report) -> Report:
    """List each fault once, at the sum of what it costs in both rounds."""
    whole = replace(unseen.round, points=total((public.max_score, unseen.max_score)), suffix="")
    entries = _entries(public, unseen)
    faults = []
    for versions in same_faults(public, unseen):
        fault, points = versions[-1], total(each.points for each in versions)
        checks = {entry.check for each in versions for entry in each.entries}
        failing = [entry for entry in entries if entry.check in checks]
        for_review = fault.finding.unexplained and is_costly(points, whole)
        faults.append(fault._replace(points=points, entries=failing, for_review=for_review))
    faults.sort(key=in_order_shown)
    return Report(whole, total((public.score, unseen.score)), faults, entries)


def same_faults(public: Report, unseen: Report) -> list[Sequence[Fault]]:
    """Pair the two rounds' faults, the most alike first. One that a single round found is alone."""
    first, second = list(public.faults), list(unseen.faults)
    pairs = []
    for one, other in sorted(product(first, second), key=_likeness, reverse=True):
        if one in first and other in second and _likeness((one, other))[0] >= 2:
            pairs.append((one, other))
            first.remove(one)
            second.remove(other)
    return [*pairs, *([fault] for fault in (*second, *first))]


def _likeness(pair: tuple[Fault, Fault]) -> tuple[int, bool, float]:
    """Count how many of three signs agree: the id, a line and a check. The rest breaks ties."""
    one, other = pair
    lines, other_lines = ({(p.file, p.line) for p in fault.finding.places} for fault in pair)
    checks, other_checks = ({entry.check for entry in fault.entries} for fault in pair)
    same_id, overlap = one.finding.id == other.finding.id, checks & other_checks
    signs = same_id + bool(lines & other_lines) + bool(overlap)
    return signs, same_id, len(overlap) / len(checks | other_checks)


def _entries(public: Report, unseen: Report) -> list[Entry]:
    """A check fails if it fails in either round."""
    entries = {
        entry.check: replace(entry, title=entry.title.removesuffix(unseen.round.suffix))
        for entry in unseen.entries
    }
    for entry in public.entries:
        if not entry.passed and (entry.check not in entries or entries[entry.check].passed):
            entries[entry.check] = entry
    return list(entries.values())
