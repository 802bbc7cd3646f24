from .run import audit_cohort as audit_cohort
