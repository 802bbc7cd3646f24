"""The claims that cpsval can check. To add one, write a module with a `CLAIMS` tuple and list it here."""

from cpsval.checks.claims import (
    calibration,
    coverage,
    discrimination,
    exact,
    km_agreement,
    monotonicity,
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
    *survivors.CLAIMS,
    *calibration.CLAIMS,
    *monotonicity.CLAIMS,
    *discrimination.CLAIMS,
    *km_agreement.CLAIMS,
    *exact.CLAIMS,
)
