"""Format 1 stored an audit as the results of its twin's study, with the audit's own fields added."""

from typing import Any

_KEPT = ("seed", "provenance", "data", "held_out", "censoring", "twin", "recommendation", "written", "checks")
# Tests that only format 1 ran.
FORMER_TESTS = {"d_calibration": "D-calibration", "slab": "Worst slab of covariates"}


def from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 2, with nothing lost."""
    twin = {key: value for key, value in stored.items() if key not in (*_KEPT, "format")}
    try:
        scenario, replicates = twin["scenarios"][0], twin["sharpness"][0]["replicates"]
        rows, censored = scenario["n_calibration"], scenario["censored"]["mean"]
    except (LookupError, TypeError):
        raise ValueError("its twin is incomplete") from None
    return {key: stored[key] for key in _KEPT if key in stored} | {
        "horizon": None,
        "models": [],
        "twin_design": {"replicates": replicates, "calibration_rows": rows, "censored": censored},
        "format_1_twin": twin,
    }
