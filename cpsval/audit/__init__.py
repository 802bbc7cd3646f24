"""Auditing a cohort: can these predictions be trusted, and which method should recalibrate them?"""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, so that
# a report loads `results` alone, and no pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
