"""The fitted models. Each is fitted six times for every replicate, so these are the quick ones of their kinds."""

from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis

from simulations.default_bounds.populations import Floats


class WeibullRegression:
    """The maximum-likelihood fit of lifelines' `WeibullAFTFitter`, without its standard errors."""

    def __init__(self, ridge: float = 0.0) -> None:
        self.ridge = ridge

    def fit(self, X: Floats, time: Floats, event: Any) -> Self:
        design, log_time = np.column_stack([X, np.ones(len(X))]), np.log(np.maximum(time, time[time > 0].min() / 2))

        def loss(parameters: Floats) -> tuple[float, Floats]:
            shape = np.exp(parameters[-1])
            z = np.minimum(shape * (log_time - design @ parameters[:-1]), 50.0)
            residual = np.exp(z) - event
            slope = np.append(-shape * residual @ design, residual @ z - event.sum())
            shrunk = np.append(parameters[:-2], [0.0, 0.0])
            penalty = self.ridge * shrunk @ shrunk / 2
            return np.mean(np.exp(z) - event * (z + parameters[-1])) + penalty, slope / len(z) + self.ridge * shrunk

        start = np.append(np.zeros(X.shape[1]), [np.log(time.sum() / event.sum()), 0.0])
        self.parameters_ = minimize(loss, start, jac=True, method="L-BFGS-B").x
        self.times_ = np.geomspace(np.exp(log_time.min()) / 100, time.max() * 1000, 300)
        return self

    def predict_curves(self, X: Floats) -> tuple[Floats, Floats]:
        location, shape = np.asarray(X) @ self.parameters_[:-2] + self.parameters_[-2], np.exp(self.parameters_[-1])
        return self.times_, np.exp(-np.exp(np.minimum(shape * (np.log(self.times_) - location[:, None]), 50.0)))


MODELS = {
    "Cox": CoxnetSurvivalAnalysis(l1_ratio=0.01, alphas=[0.001], fit_baseline_model=True),
    "Weibull": WeibullRegression(),
    "Forest": RandomSurvivalForest(10, min_samples_leaf=15, max_samples=0.5, max_features=3),
}
