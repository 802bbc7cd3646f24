"""What a study found, in plain sentences computed from its results."""

from collections.abc import Sequence

from cpsval.report.study.findings.bounds import bluntness, breaking_points
from cpsval.report.study.findings.methods import method_findings
from cpsval.report.study.findings.statement import Finding
from cpsval.report.study.findings.suite import controls, exact_checks, unexpected
from cpsval.report.study.index import Index
from cpsval.report.study.sweeps import SweepView


def findings(index: Index, sweeps: Sequence[SweepView]) -> list[Finding]:
    return [
        *unexpected(index),
        *method_findings(index),
        *breaking_points(sweeps, index),
        *exact_checks(index),
        *controls(index),
        *bluntness(index),
    ]
