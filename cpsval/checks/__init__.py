"""The claims that cpsval can check. To add one, write a module with a `CLAIMS` tuple and list it here."""

from cpsval.checks.claims import (
    calibration,
    conditional,
    coverage,
    discrimination,
    exact,
    intervals,
    km_agreement,
    monotonicity,
    pac,
    product_bound,
    survivors,
    validity,
)
from cpsval.checks.claims.base import RateClaim, SampleClaim
from cpsval.core.registry import registry

CLAIMS: dict[str, RateClaim | SampleClaim] = registry(
    *product_bound.CLAIMS,
    *validity.CLAIMS,
    *coverage.CLAIMS,
    *intervals.CLAIMS,
    *pac.CLAIMS,
    *survivors.CLAIMS,
    *calibration.CLAIMS,
    *conditional.CLAIMS,
    *monotonicity.CLAIMS,
    *discrimination.CLAIMS,
    *km_agreement.CLAIMS,
    *exact.CLAIMS,
)
