"""Statistical validation and benchmarking for conformal survival prediction."""

import lazy_loader

__version__ = "0.3.0"

# The public names are listed in __init__.pyi. Each is imported on first use, so that
# `import cpsval` and `cpsval --help` do not wait for Numba or scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
