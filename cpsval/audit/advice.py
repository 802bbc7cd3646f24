"""Whether to recalibrate, and how: only for a gain that the held-out rows show."""

from collections import defaultdict
from collections.abc import Callable
from statistics import NormalDist, fmean

import numpy as np

from cpsval.audit.crossfit import Predicted
from cpsval.audit.diagnostics.held_out import Z
from cpsval.audit.examination import Examination
from cpsval.audit.fitting import thin
from cpsval.audit.results import AS_GIVEN, LEVEL, TITLES, HeldOut, Recommendation, TwinScore, percent
from cpsval.audit.sentences import listed
from cpsval.audit.tables import estimate
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import InputError

_LEAST_GAIN = 0.005  # of the Brier score, where the predictions have no fault
_AS_GOOD = 0.9  # of the best gain, which is enough for a plainer method
_LEAST_COVERAGE = CONFIDENCE - 0.05
# A larger cohort compares the recalibrations on a sample with at least this many rows and events.
COMPARED_ROWS = 50_000
_COMPARED_EVENTS = 2_000
_CANNOT_TAKE = "They would misread this cohort's {extras}."
_EXTRAS = {"entry": "late entry", "competing": "competing events", "weights": "sampling weights"}


class Candidates:
    """Every recalibration of the first model, judged on held-out rows.

    `held_out` starts with the model itself. `skipped` lists the methods that did not run, by their reason.
    """

    def __init__(self, exam: Examination, required: str | None, on_progress: Callable[[str, float], None]) -> None:
        cohort, self._exam = exam.cohort, exam
        rows = thin(np.arange(len(cohort)), max(COMPARED_ROWS, int(_COMPARED_EVENTS / cohort.outcomes.event.mean())))
        sample = exam if len(rows) == len(cohort) else exam.take(rows)
        judge, crossfit = sample.judge(sample.predictors[0]), sample.crossfit
        self.sampled = None if sample is exam else len(rows)
        self.held_out: list[HeldOut] = []
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self._predicted: dict[str, Predicted] = {}
        for done, (name, title) in enumerate(TITLES.items()):
            on_progress(f"Judging on held-out rows: {title}", 0.3 + 0.4 * done / len(TITLES))
            try:
                self._predicted[name] = crossfit.predict(name)
            except InputError as error:
                if name in (required, AS_GIVEN):
                    raise
                misread = _CANNOT_TAKE.format(extras=" or ".join(_EXTRAS[extra] for extra in cohort.outcomes.extras))
                self.skipped[str(error) if crossfit.takes_outcomes(name) else misread].append(name)
            else:
                self.held_out.append(judge(name, self._predicted[name]))
        if self.sampled:
            # The finding rests on every row. The Brier score stays that from which the gains are counted.
            self.held_out[0] = exam.test(exam.predictors[0]).model_copy(update={"brier": self.held_out[0].brier})

    def predicted(self, method: str) -> Predicted:
        """For every row of the cohort."""
        return self._exam.crossfit.predict(method) if self.sampled else self._predicted[method]


def recommend(held_out: list[HeldOut], twin: list[TwinScore], skipped: dict[str, list[str]]) -> Recommendation:
    """`held_out` starts with the audited predictions. `skipped` holds the methods that did not run, by reason."""
    audited, *candidates = held_out
    limits = [f"Not tried: {', '.join(map(TITLES.__getitem__, names))}. {why}" for why, names in skipped.items()]
    gainers = [own for own in candidates if _scores_better(own, audited, len(candidates)) or _mends(own, audited)]
    if not gainers:
        return Recommendation(method=AS_GIVEN, reasons=_reasons_to_keep(audited, candidates), limits=limits)
    choice = next(own for own in gainers if _gain(own) >= _AS_GOOD * max(map(_gain, gainers)))
    reasons = [f"On held-out rows it lowers the Brier score {_change(choice, audited)}."]
    if choice.faults:
        reasons.append("It is still miscalibrated there, so a better model would help more.")
    elif audited.faults:
        reasons.append("The tests that found the miscalibration no longer do.")
    if choice.added:
        reasons.append(
            f"It adds {listed(choice.added)} to the predictors, so this is a new model and not only a recalibration. "
            "Use it only if what it adds is known at the time of prediction."
        )
    limits.append("The same held-out rows chose the method, which flatters its figures a little.")
    for score in twin:
        scenario, coverage = min(score.coverage.items(), key=lambda item: item[1].mean)
        if score.method == choice.method and coverage.mean < _LEAST_COVERAGE:
            limits.append(f"On the twin ({scenario}), its {CONFIDENCE:.0%} lower bound covers {percent(coverage)}%.")
    return Recommendation(method=choice.method, reasons=reasons, limits=limits)


def _gain(own: HeldOut) -> float:
    return own.gain.estimate if own.gain else 0.0


def _error(own: HeldOut) -> float:
    """The gain's standard error."""
    return (own.gain.high - own.gain.estimate) / Z if own.gain else 0.0


def _scores_better(own: HeldOut, audited: HeldOut, candidates: int) -> bool:
    """By a one-sided test that allows for the number of candidates, and by enough to matter."""
    least = 0.0 if audited.faults else _LEAST_GAIN * fmean(audited.brier)
    return _gain(own) > max(least, NormalDist().inv_cdf(1 - LEVEL / candidates) * _error(own))


def _mends(own: HeldOut, audited: HeldOut) -> bool:
    """The tests of calibration see an error much sooner than the Brier score does, so less is asked of it."""
    return set(own.faults) < set(audited.faults) and _gain(own) > _error(own)


def _change(own: HeldOut, audited: HeldOut) -> str:
    return f"from {fmean(audited.brier):.4f} to {fmean(own.brier):.4f}: a gain of {estimate(own.gain, 4)}"


def _reasons_to_keep(audited: HeldOut, candidates: list[HeldOut]) -> list[str]:
    reasons = ["None of the recalibrations showed a gain on held-out rows."]
    if (best := max(candidates, key=_gain, default=None)) is not None:
        reasons.append(f"The best, {TITLES[best.method]}, moves the Brier score {_change(best, audited)}.")
    if audited.faults:
        reasons.append("The miscalibration remains. Mending it takes a better model, or more events to recalibrate on.")
    return reasons
