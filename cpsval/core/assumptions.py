"""The facts that a scenario can have. A method states its claims in these terms, and expectations follow from them."""

FACTS = {
    "no_censoring": "nothing is censored",
    "heavy_censoring": "at least 45% of rows are censored",
    "independent_censoring": "censoring is independent of the event time and the covariates",
    "ignorable_censoring": "censoring is independent of the event time given the covariates",
    "bounded_dependence": "subjects leave independently of their covariates, and that changes their hazard by at most "
    "a known factor",
    "leavers_fail_sooner": "leaving raises a subject's hazard",
    "leavers_fail_later": "leaving lowers a subject's hazard",
    "inspections": "events are found only at inspections",
    "shared_inspections": "everyone is inspected at the same times",
    "separate_censoring": "each row's censoring time is drawn apart from the other rows",
    "tied_censoring": "nearly every calibration set has a censoring time that ties with an event time",
    "full_follow_up": "in every tenth of the risk range, at least a quarter of subjects would stay uncensored up to "
    "the time by which 95% have had the event",
    "late_entry": "subjects enter after time 0, and those who leave before then are never seen",
    "independent_entry": "entry is late and independent of the event time and the covariates, and no event is at time "
    "0, where nobody could be seen to have it",
    "competing_events": "an event of another cause can come first",
    "continuous_times": "event times are continuous and finite",
    "tied_times": "event times are heavily tied",
    "true_model": "the base model is the true law",
    "shared_model_error": "the base model is right, or wrong in the same way for everyone",
    "smooth_model": "the base model's curves are continuous and fall strictly to 0",
    "overfitted_model": "the base model memorises its training rows",
    "true_censoring_model": "the censoring model is the true law",
    "small_calibration": "there are at most 50 calibration rows",
    "large_calibration": "there are at least 1,000 calibration rows",
}

# The promises that a method keeps by taking `dependence` and `last_ok`, and where it keeps them.
CAUTIOUS_CLAIMS = (
    "lower_validity",
    "upper_validity",
    "lower_bound_coverage",
    "upper_bound_coverage",
    "interval_coverage",
)
CAUTIOUS: list[tuple[str, ...]] = [("bounded_dependence",), ("independent_censoring", "inspections")]


def with_complications(assumed: tuple[str, ...], *, entry: bool, competing: bool) -> list[tuple[str, ...]]:
    """`assumed`, and the alternatives that also allow for independent late entry, competing events, or both."""
    late, causes = [(), ("independent_entry",)][: 1 + entry], [(), ("competing_events",)][: 1 + competing]
    return [(*assumed, *one, *other) for other in causes for one in late]
