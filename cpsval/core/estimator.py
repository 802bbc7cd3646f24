"""scikit-learn's conventions for parameters, without the second that importing it adds to each worker's start."""

from inspect import signature
from typing import Any, Self

from cpsval.core.errors import check_choice


class Estimator:
    """`__init__` checks its arguments, and keeps each unchanged under its own name. Fitted state ends in `_`."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments by name, as `sklearn.base.clone` and the searches need them."""
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments. That drops any fit, so call `fit` afterwards."""
        current = self.get_params()
        for name in params:
            check_choice("parameter", name, current)
        self.__dict__ = vars(type(self)(**current | params))
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({arguments})"


def check_fitted(model: object, attribute: str, arguments: str) -> None:
    """`attribute` is one that `fit(arguments)` sets."""
    if not hasattr(model, attribute):
        from cpsval.core.unfitted import UnfittedError

        raise UnfittedError(f"This {type(model).__name__} is not fitted. Call fit({arguments}) first.")
