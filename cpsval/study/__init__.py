"""Studies: their specification, plan, runner and stored results."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, so that
# a worker or a report loads only the part that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
