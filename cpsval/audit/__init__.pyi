from .completed import Audit as Audit
from .run import audit_cohort as audit_cohort
