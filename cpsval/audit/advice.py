"""Whether to recalibrate, and how: only for a gain that the held-out rows show."""

from statistics import NormalDist, fmean

from cpsval.audit.diagnostics.held_out import Z
from cpsval.audit.results import AS_GIVEN, LEVEL, TITLES, HeldOut, Recommendation, TwinScore, percent
from cpsval.audit.sentences import estimate, listed
from cpsval.core.defaults import CONFIDENCE

_LEAST_GAIN = 0.005  # of the Brier score, where the predictions have no fault
_AS_GOOD = 0.9  # of the best gain, which is enough for a plainer method
_LEAST_COVERAGE = CONFIDENCE - 0.05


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
