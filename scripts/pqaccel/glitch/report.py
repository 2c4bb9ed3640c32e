"""The result of the tests, and its two printed forms."""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass

FALSE_ALARM_RATE = 0.001
SHARE_SPENT = 0.75  # the rest covers the error of the p-values that are approximate
POWER = 0.9
JSON_VERSION = 1


@dataclass(frozen=True)
class Check:
    """One test's row of the report. These are also the fields of a test in the JSON."""

    name: str
    observed: float
    expected: float | None = None
    p: float | None = None
    detail: str = ""
    number: int | None = None  # in the thesis's Table 2.8
    votes: bool = True


@dataclass(frozen=True)
class Limit:
    """The smallest fault of one kind that fails, with chance POWER, at this many samples."""

    name: str
    size: float
    words: str


def threshold_for(checks: list[Check]) -> float:
    """The tests that vote share the false-alarm rate equally."""
    return SHARE_SPENT * FALSE_ALARM_RATE / sum(check.votes for check in checks)


def failures(checks: list[Check]) -> list[str]:
    threshold = threshold_for(checks)
    return [c.name for c in checks if c.votes and not (c.p is not None and c.p >= threshold)]


@dataclass(frozen=True)
class Findings:
    """All that a report says."""

    shape: str  # list, histogram or trapdoor
    samples: int
    sigma: float | None  # None where each sample has its own
    center: float | None
    half: bool
    checks: list[Check]
    limits: list[Limit]

    def heading(self) -> str:
        if self.sigma is None:
            return f"{self.samples:,} samples, each against its own centre and sigma"
        target = "half Gaussian" if self.half else "discrete Gaussian"
        return (
            f"{self.samples:,} samples in a {self.shape}, against the {target} "
            f"with sigma {self.sigma:.10g} and centre {self.center:.16g}"
        )


class Report:
    """What `judge` found. It is true if the samples passed.

    `report[name]` is one test's row, and iteration gives the names of the tests that ran.
    """

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @property
    def passed(self) -> bool:
        return not self.failed

    @property
    def failed(self) -> list[str]:
        """The names of the tests that failed."""
        return failures(self._findings.checks)

    @property
    def samples(self) -> int:
        return self._findings.samples

    def __bool__(self) -> bool:
        return self.passed

    def __iter__(self) -> Iterator[str]:
        return (check.name for check in self._findings.checks)

    def __getitem__(self, name: str) -> Check:
        return {check.name: check for check in self._findings.checks}[name]

    def __repr__(self) -> str:
        return f"<Report on {self.samples:,} samples: {self.verdict()}>"

    def verdict(self) -> str:
        """The last line of the text."""
        found = "PASS: no fault found" if self.passed else "FAIL: " + ", ".join(self.failed)
        return f"{found} (false-alarm rate {FALSE_ALARM_RATE})"

    def text(self) -> str:
        """What `pqaccel glitch` prints."""
        findings = self._findings
        rows = [("#", "test", "observed", "expected", "p", "", "")] + [
            (
                str(check.number or ""),
                check.name,
                _shown(check.observed),
                _shown(check.expected),
                _shown_p(check.p),
                self._result(check) or "-",
                check.detail,
            )
            for check in findings.checks
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [findings.heading(), ""]
        for row in rows:
            cells = zip(row, "><>>><<", widths, strict=True)
            lines.append("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())
        threshold = threshold_for(findings.checks)
        lines += ["", f"A test fails below p = {threshold:.2g}; those marked - have no vote."]
        if findings.shape == "histogram":
            lines.append(
                "A histogram has no order, so correlation, drift and repeats were not tested."
            )
        if self.passed:
            lines.append(
                f"The smallest faults that this many samples show, {POWER:.0%} of the time:"
            )
            lines += [f"  {limit.words}" for limit in findings.limits]
        return "\n".join([*lines, "", self.verdict(), ""])

    def json(self) -> str:
        """What `pqaccel glitch --json` prints."""
        findings = self._findings
        tests = [
            {key: _finite(value) for key, value in asdict(check).items()}
            | {"result": self._result(check)}
            for check in findings.checks
        ]
        document = {
            "version": JSON_VERSION,
            "verdict": "pass" if self.passed else "fail",
            "failed": self.failed,
            **{
                key: getattr(findings, key)
                for key in ("shape", "samples", "sigma", "center", "half")
            },
            "false_alarm_rate": FALSE_ALARM_RATE,
            "threshold": threshold_for(findings.checks),
            "tests": tests,
            "smallest_visible": {limit.name: limit.size for limit in findings.limits},
        }
        return json.dumps(document, indent=2, allow_nan=False) + "\n"

    def _result(self, check: Check) -> str | None:
        if not check.votes:
            return None
        return "fail" if check.name in self.failed else "pass"


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _shown(value: float | None) -> str:
    if value is None or not math.isfinite(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 1e7 else f"{value:.7g}"


def _shown_p(p: float | None) -> str:
    if p is None or math.isnan(p):
        return ""
    return "<1e-300" if p < 1e-300 else f"{p:.2g}"
