"""The results of a study, as a user meets them."""

from typing import Any

from cpsval.study import explain
from cpsval.study.rates import coverage_lines
from cpsval.study.records import *  # noqa: F403 (the types of the fields are public here)
from cpsval.study.records import StudyRecord


class Results(StudyRecord):
    """All that a study found. `run_study` returns it, and `load_results` reads it back.

    Attributes
    ----------
    checks : list of Check
        Each claim of each method in each scenario, with its verdict and the interval on its excess.
    searches : list of Search
        What the search covered for each method, and the worst case if it confirmed one.
    methods, scenarios, claims, sharpness, sweeps : list
        What was run, and how informative each method is.
    exit_status : int
        As the command line gives it.

    Examples
    --------
    >>> from cpsval.study import load_study, run_study
    >>> keys = {"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}], "claims": ["lower_bound_coverage"]}
    >>> results = run_study(load_study(keys, tolerance=0.05))
    >>> results
    <Results of 'study': 1 check, exit status 0>
    >>> results.to_frame().loc[0, "verdict"], results.certified_tolerance("mondrian_cps") <= 0.05
    ('holds', True)
    """

    def __repr__(self) -> str:
        checks = f"{len(self.checks):,} check{'s' * (len(self.checks) != 1)}"
        return f"<Results of {self.name!r}: {checks}, exit status {self.exit_status}>"

    __str__ = __repr__

    def summary(self) -> str:
        """What went wrong, gravest first; what was searched and certified; and the count of expectations."""
        lines = [
            *explain.problems(self, None),
            *explain.search_lines(self),
            *coverage_lines(self),
            *explain.certificate_lines(self),
        ]
        return "\n".join([*lines, explain.conclusion(self)])

    def to_frame(self) -> Any:
        """A pandas frame with a row for each check. `low` and `high` are the ends of the interval on its excess."""
        import pandas as pd

        kept = ["method", "scenario", "claim", "expected", "verdict", "outcome", "replicates", "failures", "estimate"]
        rows = [[*(getattr(check, key) for key in kept), *(check.interval or (None, None))] for check in self.checks]
        return pd.DataFrame(rows, columns=[*kept, "low", "high"])
