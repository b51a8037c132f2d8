"""Words a report: its faults, the costliest first and each once, and then its checks.

This comes last, and nothing reads what it writes.
"""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

from support.checks.findings import Finding
from support.checks.grading.report import WAITING, Entry, Fault, Report
from support.checks.points import total
from support.checks.text import WIDTH, counted, listed, shortened
from support.checks.trouble import Place

MOST_LINES = 36  # of one part, which leaves room on a screen for the total and the next step
MOST_PRINTED = 4  # lines
MOST_OUTPUT = 50_000  # characters of one test in results.json
INDENT = "   "
HIDDEN = "With your other faults fixed, this would happen:"
REVIEW = "We could not find the fault behind this. You can ask the staff to review the mark."


def heading(report: Report) -> str:
    states = [counted(len(report.mistakes), "fault")] * bool(report.mistakes)
    states += dict.fromkeys(
        "partly written" if fault.is_not_begun else "could earn more"
        for fault in report.faults
        if not fault.is_mistake
    )
    state = "not written yet" if report.is_not_begun else ", ".join(states) or "passes"
    state = "waits for the code that it tests" if report.diagnoses == [WAITING] else state
    points = f"{report.score:g} / {report.max_score:g}" if report.max_score else ""
    return f"{report.part:<12} {points:>10}   {state}"


def show_total(reports: Sequence[Report], label: str = "Total") -> str:
    score, most = total(r.score for r in reports), total(r.max_score for r in reports)
    return f"{label}: {score:g} / {most:g}"


def summary(report: Report) -> str:
    """Give each fault its lines and a sentence."""
    faults = () if report.is_not_begun else enumerate(report.faults, 1)
    return "\n".join([heading(report), *(_briefly(report, *pair) for pair in faults)])


def fault_list(report: Report, with_prints: bool = False) -> str:
    """Give each fault with its example. A part with no points has them under its checks."""
    prefaces = dict.fromkeys(entry.verdict.preface for entry in report.entries)
    numbered = enumerate(report.faults if report.max_score else (), 1)
    faults = (_in_full(report, n, f, _example(f.finding, with_prints)) for n, f in numbered)
    return _paragraphs(*prefaces, *faults)


def in_short(report: Report) -> str:
    """Give the faults with their examples, and only those checks that have something to say."""
    if not report.max_score and any(check_text(report, entry) for entry in report.entries):
        return every_check(report)
    noted = [entry for entry in report.entries if entry.verdict.text and not entry.verdict.failed]
    return _paragraphs(heading(report), fault_list(report), _checks(report, noted))


def every_check(report: Report, with_prints: bool = False) -> str:
    """Give the faults with their examples, and then a line for each check."""
    top = heading(report) if report.max_score else ""
    return _paragraphs(top, fault_list(report, with_prints), _checks(report, report.entries))


def gap(above: str, below: str) -> str:
    """Return the blank line to print between two blocks, if either has several lines."""
    return "\n" * (above[-1:] not in ("", "\n") and "\n" in above + below)


def check_text(report: Report, entry: Entry) -> str:
    """Refer to the faults by number. A part with no points gives its advice here instead."""
    if entry.passed:
        return "This check is waived." if entry.waived else entry.verdict.text
    faults = {n: fault for n, fault in enumerate(report.faults, 1) if entry in fault.entries}
    first_here = [fault.finding for fault in faults.values() if fault.entries[0] is entry]
    if not report.max_score:
        advice = (text for f in first_here for text in (f.example, f.hint, f.question) if text)
        earlier = (f'See "{fault.entries[0].title}".' for fault in faults.values())
        return "\n\n".join(advice) or next(earlier, "")
    tests = (f"To try it in a test:\n{textwrap.indent(f.test, '  ')}" for f in first_here if f.test)
    numbers = [str(n) for n, fault in faults.items() if fault.is_mistake]
    said = [f"See fault{'s' * (len(numbers) > 1)} {listed(numbers)}."] * bool(numbers)
    said += dict.fromkeys(f"{_label(f)}." for f in faults.values() if not f.is_mistake)
    return "\n\n".join([" ".join(said), *tests])


def as_tests(report: Report) -> list[dict[str, Any]]:
    """Return the part's scored test for results.json, and then one for each check."""

    def test(name: str, passed: bool, output: str, data: dict[str, Any]) -> dict[str, Any]:
        status = "passed" if passed else "failed"
        shown = {"name": name, "status": status, "output": shortened(output, MOST_OUTPUT)}
        return shown | {"tags": [report.part], "extra_data": data}

    whole = test(report.part + report.round.suffix, report.passed, fault_list(report), report.data)
    checks = [
        test(e.name, e.passed, check_text(report, e), {"check": e.check} | e.verdict.data)
        for e in report.entries
    ]
    return [whole | {"score": report.score, "max_score": report.max_score}, *checks]


def verdict(report: Report) -> str:
    """Say what can be said before any line is found: how much fails, and one example."""
    failing = sum(not entry.passed for entry in report.entries)
    amount = f"{failing} of {counted(len(report.entries), 'check')}"
    example = _example(report.faults[0].finding, with_prints=True)
    return f"{report.part} fails {amount}. For example:\n\n{example}\n"


def after_verdict(report: Report, earlier: Report) -> str:
    """List the faults below the `verdict` on an `earlier` report, without repeating its example."""
    first, *others = report.faults
    rest = "\n".join(_briefly(report, *pair) for pair in enumerate(others, 2))

    def with_first(example: str) -> str:
        return _paragraphs(heading(report), _in_full(report, 1, first, example), rest)

    if first.finding.example == earlier.faults[0].finding.example:
        return with_first("")
    with_example = with_first(_example(first.finding, with_prints=True))
    fits = len(f"{verdict(earlier)}\n{with_example}".splitlines()) <= MOST_LINES
    return with_example if fits else with_first("")


def sentence(report: Report, fault: Fault) -> str:
    """Say what went wrong, without the example."""
    return _said(report, fault.finding) or f"{_fails(fault)}."


def _said(report: Report, finding: Finding) -> str:
    return finding.hint or finding.outcome or report.round.part.summaries.get(finding.id, "")


def _fails(fault: Fault) -> str:
    first, *others = fault.entries
    more = f" and {len(others)} more" * bool(others)
    lead = "It fails" if fault.is_mistake else f"{_label(fault)}:"
    return f'{lead} "{first.title}"{more}'


def _label(fault: Fault) -> str:
    """What stands in place of a number, for a deduction that is not a mistake."""
    return "Still to do" if fault.is_not_begun else "Could earn more"


def _paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _checks(report: Report, entries: Sequence[Entry]) -> str:
    lines = []
    for entry in entries:
        # "ok" would be taken for points, so a check that has none here is only a note.
        mark = "ok  " if report.max_score else "note"
        if not entry.passed:
            mark = "FAIL" if any(entry in fault.entries for fault in report.mistakes) else "todo"
        text = textwrap.indent(check_text(report, entry), " " * 5)
        top = f"{mark} {entry.name}"
        lines.append(f"{top}\n\n{text}\n" if "\n" in text else f"{top}\n{text}".rstrip())
    return "\n".join(lines).rstrip()


def _briefly(report: Report, number: int, fault: Fault) -> str:
    lead_in = "Once the others are fixed: " * fault.finding.hidden
    # With no line to name, the opening already says which checks fail.
    said = sentence(report, fault) if fault.finding.places else _said(report, fault.finding)
    said = "" if fault.finding.diagnosis == "not-written" else said
    below = map(_wrapped, filter(None, [said and lead_in + said, REVIEW * fault.for_review]))
    return "\n".join([*_opening(report, number, fault, quote=False), *below])


def _in_full(report: Report, number: int, fault: Fault, example: str) -> str:
    finding = fault.finding
    said = finding.hint if example else _said(report, finding)
    top = "\n".join(filter(None, [*_opening(report, number, fault, quote=True), _wrapped(said)]))
    ending = _wrapped(f"{finding.question} {REVIEW * fault.for_review}".strip())
    return ("\n\n" if example else "\n").join(filter(None, [top, example, ending]))


def _opening(report: Report, number: int, fault: Fault, quote: bool) -> list[str]:
    """Name the fault's lines, with its price beside the first. Lines of one role go together."""
    by_role: dict[tuple[str, str], list[Place]] = {}
    for place in fault.finding.places:
        by_role.setdefault((place.file, place.role), []).append(place)
    lines = []
    for first, *others in by_role.values():
        also = f" (also {', '.join(str(place.line) for place in others)})" * bool(others)
        lines.append(f"{first.file}, line {first.line}{also}: {first.role}")
        lines += [f"  {first.line} | {first.source}"] * quote
    what, *more = lines or [_fails(fault)]
    price = f"-{fault.points:g}" if fault.points else ""
    what = f"{number}. {what}" if fault.is_mistake else what
    top = f"{what:<{WIDTH - len(price) - 1}} {price}".rstrip()
    if functions := _functions(report, fault):
        more.append(f"It affects {listed(functions)}.")
    return [top, *(INDENT + line for line in more)]


def _functions(report: Report, fault: Fault) -> list[str]:
    """In a part that marks several functions, name those whose checks a mistake fails."""
    checks = (report.round.part.checks[position] for position in fault.finding.checks)
    return [*dict.fromkeys(each.function for each in checks if each.function and fault.is_mistake)]


def _example(finding: Finding, with_prints: bool) -> str:
    blocks = [HIDDEN * finding.hidden, finding.example]
    if with_prints and (lines := finding.printed.rstrip().splitlines()):
        last = ["...", *lines[-MOST_PRINTED:]] if len(lines) > MOST_PRINTED else lines
        blocks += ["On this case your code printed:", *(f"  | {line}" for line in last)]
    return textwrap.indent("\n".join(filter(None, blocks)), INDENT)


def _wrapped(text: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=INDENT, subsequent_indent=INDENT, break_on_hyphens=False
    )
