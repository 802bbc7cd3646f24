"""The error of a model that is used before `fit`. It lives apart, since it loads scikit-learn."""

from sklearn.exceptions import NotFittedError

from cpsval.core.errors import InputError


class UnfittedError(InputError, NotFittedError):
    """Both what cpsval's callers and what scikit-learn's expect."""
