"""Auditing a cohort: can these predictions be trusted, and which method should recalibrate them?"""

from typing import TYPE_CHECKING

from cpsval.core.lazy import lazy_names

if TYPE_CHECKING:
    from cpsval.audit.run import audit_cohort as audit_cohort

__all__ = ["audit_cohort"]
# Loaded on first use: a report needs only `results`, and no pandas.
__getattr__ = lazy_names(__name__, {"audit_cohort": "run"})
