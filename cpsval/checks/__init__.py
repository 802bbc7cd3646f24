"""The claims that cpsval can check. To add one, write a module with a `CLAIMS` tuple and list it here."""

from importlib import import_module

from cpsval.checks.claims.base import RateClaim, SampleClaim

_MODULES = (
    "product_bound",
    "validity",
    "coverage",
    "intervals",
    "pac",
    "survivors",
    "calibration",
    "conditional",
    "monotonicity",
    "discrimination",
    "km_agreement",
    "exact",
)

CLAIMS: dict[str, RateClaim | SampleClaim] = {
    claim.name: claim for module in _MODULES for claim in import_module(f"cpsval.checks.claims.{module}").CLAIMS
}
