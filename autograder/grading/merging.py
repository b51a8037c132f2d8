"""Makes one report of a part's two rounds, that of its public cases and that of all its cases."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from support.checks.grading.report import Entry, Fault, Report, in_order_shown, is_costly
from support.checks.points import total


def merged(public: Report, unseen: Report) -> Report:
    """List each fault once, at the sum of what it costs in both rounds."""
    whole = replace(unseen.round, points=total((public.max_score, unseen.max_score)), suffix="")
    entries = _entries(public, unseen)
    faults = []
    for versions in same_faults(public, unseen):
        fault, points = versions[-1], total(each.points for each in versions)
        checks = {entry.check for each in versions for entry in each.entries}
        faults.append(
            fault._replace(
                points=points,
                entries=[entry for entry in entries if entry.check in checks],
                for_review=fault.finding.unexplained and is_costly(points, whole),
            )
        )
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
