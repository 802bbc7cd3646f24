"""Which method to use: the closest to the truth on the twin, among those that the evidence does not rule out."""

import numpy as np

from cpsval.audit.results import (
    AS_GIVEN,
    TITLES,
    CensoringTest,
    HeldOut,
    Recommendation,
    TwinScore,
    percent,
)
from cpsval.audit.twin import MAX_TWIN_CALIBRATION, RIGHT_MODEL
from cpsval.core.defaults import CONFIDENCE
from cpsval.study.results import Measured

_LEAST_COVERAGE = CONFIDENCE - 0.05
_BRIER_SLACK = 0.01  # of the best score
_T_QUANTILE = 2.26  # 97.5%, for ten folds


def recommend(
    twin: list[TwinScore], held_out: list[HeldOut], censoring: CensoringTest, n_calibration: int
) -> Recommendation:
    """`twin` comes best first. An objection counts only if it leaves some method standing."""
    seen = {own.method: own for own in held_out}
    best_brier = min(held_out, key=lambda own: np.mean(own.brier))
    standing = twin
    passed_over: dict[str, str] = {}
    for objection, applies in (
        ("its Brier score on held-out rows is clearly worse", lambda s: _clearly_worse(seen[s.method], best_brier)),
        ("held-out rows show it miscalibrated", lambda s: seen[s.method].finding == "miscalibrated"),
        (
            f"its lower bound covers less than {_LEAST_COVERAGE:.0%} on the twin",
            lambda s: _least_coverage(s).mean < _LEAST_COVERAGE,
        ),
    ):
        if left := [score for score in standing if not applies(score)]:
            passed_over |= {score.method: objection for score in standing if score not in left}
            standing = left
    choice = standing[0]
    reasons = [_twin_reason(choice, twin)]
    reasons += [
        f"{TITLES[score.method]} is closer on the twin, but {passed_over[score.method]}."
        for score in twin[: twin.index(choice)]
    ]
    reasons.append(_held_out_reason(seen[choice.method], seen[AS_GIVEN]))
    if len(standing) > 1 and _within_noise(choice.mean_error, standing[1].mean_error):
        reasons.append(f"{TITLES[standing[1].method]} does as well, within the simulation's error.")
    if choice.method != AS_GIVEN and seen[AS_GIVEN].finding != "miscalibrated":
        reasons.append(
            "The audited predictions show no large fault, so recalibrating is insurance. If they are right already, "
            f"it adds an error of {percent(choice.errors[RIGHT_MODEL])} points."
        )
    ran = [score.method for score in twin]
    failed = [f"{TITLES[name]} failed on the twin, so it was no candidate." for name in seen if name not in ran]
    limits = _limits(choice, censoring, n_calibration) + failed
    return Recommendation(method=choice.method, reasons=reasons, limits=limits)


def _clearly_worse(own: HeldOut, best: HeldOut) -> bool:
    excess = np.subtract(own.brier, best.brier)
    noise = _T_QUANTILE * excess.std(ddof=1) / np.sqrt(len(excess))
    return bool(excess.mean() > max(noise, _BRIER_SLACK * float(np.mean(best.brier))))


def _least_coverage(score: TwinScore) -> Measured:
    return min(score.coverage.values(), key=lambda coverage: coverage.mean)


def _within_noise(first: Measured, second: Measured) -> bool:
    return bool(abs(first.mean - second.mean) < 2 * np.hypot(first.error, second.error))


def _twin_reason(choice: TwinScore, twin: list[TwinScore]) -> str:
    coverage = _least_coverage(choice)
    rival = [score for score in twin if score is not choice][:1]
    against = "".join(f", against {percent(score.mean_error)} for {TITLES[score.method]}" for score in rival)
    return (
        f"On the twin, over right and wrong models, its curves miss the truth by {percent(choice.mean_error)} "
        f"percentage points{against}. Its {CONFIDENCE:.0%} lower bound covers {percent(coverage)}% at worst."
    )


def _held_out_reason(own: HeldOut, audited: HeldOut) -> str:
    brier = f"On held-out rows its Brier score is {np.mean(own.brier):.4f}"
    if own is not audited:
        brier += f", against {np.mean(audited.brier):.4f} without recalibration"
    if own.finding == "miscalibrated":
        return f"{brier}. It is miscalibrated there too, so a better model would help more than any recalibration."
    return f"{brier}, and the tests find no large fault."


def _limits(choice: TwinScore, censoring: CensoringTest, n_calibration: int) -> list[str]:
    limits = [
        "The twin is a pair of Cox models fitted to this cohort, so it shares the form of the default model. Its wrong "
        "models are a few plain faults, and yours may be another.",
        "The twin sums the covariates up in three scores. That makes a missed one easier to find than it is here.",
        "The same held-out rows helped to choose the method, which flatters its figures a little.",
    ]
    if n_calibration > 1.5 * MAX_TWIN_CALIBRATION:
        limits.append(
            f"The twin calibrates on {MAX_TWIN_CALIBRATION:,} rows, and this cohort on {n_calibration:,}. "
            "So it overstates each method's noise, though not its bias."
        )
    if censoring.depends:
        limits.append("Censoring depends on the covariates here, so no candidate keeps a finite-sample promise.")
    elif choice.method != "mondrian_cps":
        limits.append("Of the candidates, only Mondrian CPS promises its bounds at every sample size.")
    return limits
