"""Auditing a cohort: can these predictions be trusted, and which method should recalibrate them?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cpsval.audit.run import audit_cohort as audit_cohort

__all__ = ["audit_cohort"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: a report needs only `results`, and no pandas.
    if name not in __all__:
        raise AttributeError(f"module 'cpsval.audit' has no attribute {name!r}")
    return getattr(import_module("cpsval.audit.run"), name)
