"""The settings of the rivals' papers. Each brings its own censoring."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from cpsval.core.curves.parametric import LogLocationScaleCurves, LogNormalCurves, WeibullCurves
from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import LogTimeLaw, Shape, linear, numbered

# The family, location and scale of log C.
CensoringLaw = tuple[type[LogLocationScaleCurves], Floats, Floats | float]


def _exponential(X: Floats, rate: Floats | float) -> CensoringLaw:
    return WeibullCurves, np.zeros(X.shape[:-1]) - np.log(rate), 1.0


class PublishedLaw(LogTimeLaw):
    """Covariates are uniform from 0 to `width`."""

    columns: ClassVar[int] = 1
    width: ClassVar[float] = 4.0
    sigma: ClassVar[float]
    independent_censoring: ClassVar[bool] = True

    @abstractmethod
    def censoring(self, X: Floats) -> CensoringLaw: ...

    @property
    def covariates(self) -> list[str]:
        return numbered(self.columns)

    def draw_covariates(self, shape: Shape, rng: np.random.Generator) -> Floats:
        X = rng.random((*shape, self.columns))
        X *= self.width
        return X

    def scale(self, X: Floats) -> Floats | float:
        return self.sigma


class Candes1(PublishedLaw):
    """Setting 1 of Candès, Lei and Ren: one covariate and constant log-normal noise."""

    name = "candes_1"
    sigma = 1.5

    def location(self, X: Floats) -> Floats:
        return 2 + 20 / np.sqrt(3000) * np.sqrt(X[..., 0])

    def censoring(self, X: Floats) -> CensoringLaw:
        return _exponential(X, 0.4)


class Candes2(Candes1):
    """Setting 2 of Candès, Lei and Ren: one covariate, with which the noise grows."""

    name = "candes_2"
    same_spread = False

    def scale(self, X: Floats) -> Floats:
        return 1 + X[..., 0] / 5


class Gui1(PublishedLaw):
    """Setting 1 of Gui, Hore, Ren and Barber: one covariate, a linear mean and wide noise."""

    name = "gui_1"
    sigma = 2.0

    def location(self, X: Floats) -> Floats:
        return 20 / np.sqrt(1000) * X[..., 0]

    def censoring(self, X: Floats) -> CensoringLaw:
        return _exponential(X, 0.1)


class Gui2(Gui1):
    """Setting 2 of Gui, Hore, Ren and Barber: a mean that jumps to a plateau."""

    name = "gui_2"
    sigma = 0.5

    def location(self, X: Floats) -> Floats:
        return np.where(X[..., 0] > 2, 3.0, X[..., 0])


class Gui3(Gui2):
    """Setting 3 of Gui, Hore, Ren and Barber: a mean that rises to a plateau, and heavy censoring."""

    name = "gui_3"
    independent_censoring = False

    def location(self, X: Floats) -> Floats:
        return np.minimum(X[..., 0], 2.0)

    def censoring(self, X: Floats) -> CensoringLaw:
        return _exponential(X, 0.25 + (6 + X[..., 0]) / 100)


class Gui4(Gui3):
    """Setting 4 of Gui, Hore, Ren and Barber: a steep mean, and log-normal censoring."""

    name = "gui_4"

    def location(self, X: Floats) -> Floats:
        return 1.5 * super().location(X)

    def censoring(self, X: Floats) -> CensoringLaw:
        return LogNormalCurves, 2 + (2 - X[..., 0]) / 50, 0.5


class Gui5(PublishedLaw):
    """Setting 5 of Gui, Hore, Ren and Barber: ten covariates, one of which drives censoring."""

    name = "gui_5"
    columns = 10
    sigma = 1.0
    independent_censoring = False

    def location(self, X: Floats) -> Floats:
        return 1 + 4 / np.sqrt(1000) * (X[..., 0] + np.sqrt(X[..., 2] * X[..., 4]))

    def censoring(self, X: Floats) -> CensoringLaw:
        return _exponential(X, X[..., 9] / 10 + 1 / 20)


class Gui6(Gui5):
    """Setting 6 of Gui, Hore, Ren and Barber: setting 5 with noise that depends on a covariate."""

    name = "gui_6"
    same_spread = False

    def scale(self, X: Floats) -> Floats:
        return (X[..., 1] + 2) / 4


class Sesia2(PublishedLaw):
    """Setting 2 of Sesia and Svetnik: 100 covariates, of which one drives both times."""

    name = "sesia_2"
    columns = 100
    width = 1.0
    sigma = 0.1
    independent_censoring = False

    def location(self, X: Floats) -> Floats:
        return X[..., 0] ** 0.25

    def censoring(self, X: Floats) -> CensoringLaw:
        return LogNormalCurves, X[..., 0] ** 4 + 0.4, 0.1


class Sesia1(Sesia2):
    """Setting 1 of Sesia and Svetnik: 100 covariates, of which three drive both times and their noise."""

    name = "sesia_1"
    same_spread = False

    def location(self, X: Floats) -> Floats:
        return self._steps(X) + (1 - X[..., 0]) ** 0.25

    def scale(self, X: Floats) -> Floats:
        return (1 - X[..., 0]) / 10

    def censoring(self, X: Floats) -> CensoringLaw:
        return LogNormalCurves, self._steps(X) + (1 - X[..., 0]) ** 4 + 0.4, X[..., 1] / 10

    @staticmethod
    def _steps(X: Floats) -> Floats:
        return (X[..., 1] > 0.5).astype(np.float64) + (X[..., 2] < 0.5)


class NyangwesoWang(PublishedLaw):
    """The setting of Nyangweso and Wang: Weibull times, with two normal and two binary covariates."""

    name = "nyangweso_wang"
    family = WeibullCurves
    columns = 4
    sigma = 0.6
    independent_censoring = False

    def draw_covariates(self, shape: Shape, rng: np.random.Generator) -> Floats:
        X = rng.standard_normal((*shape, self.columns))
        X[..., 2:] = X[..., 2:] > 0
        return X

    def location(self, X: Floats) -> Floats:
        return linear(X, (0.5, -0.5, 0.8, -0.6))

    def censoring(self, X: Floats) -> CensoringLaw:
        return WeibullCurves, linear(X, (-0.5, 0.5, 0.0, 0.0)), 1.0
