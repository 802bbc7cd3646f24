"""What the wrapper adds to a model that costs nothing to fit."""

import numpy as np
import pytest

from cpsval import ConformalSurvival

TIMES = np.geomspace(0.001, 50, 500)


class Unlearning:
    def fit(self, X, time, event):
        return self

    def predict_curves(self, X):
        return TIMES, np.exp(np.outer(-np.exp(-X[:, 0]), TIMES))


def cohort(rows):
    """The model omits a covariate, and censoring depends on two, so calibration and the guard both have work."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 20))
    time, end = rng.exponential(np.exp(X[:, 0] + 0.5 * X[:, 1])), rng.exponential(np.exp(X[:, 1] - X[:, 2]))
    return X, np.minimum(time, end), time <= end


@pytest.mark.parametrize("rows", [10_000, 100_000, 400_000])
def test_default_fit(time_alone, rows):
    model, data = ConformalSurvival(Unlearning()), cohort(rows)
    model.fit(*cohort(1000))
    time_alone("ConformalSurvival.fit, without the model's fits", f"{rows:,} × 20", lambda: model.fit(*data), slow=True)


@pytest.mark.parametrize("rows", [3000, 200_000])
def test_one_rows_bound(time_alone, rows):
    data = cohort(rows)
    model = ConformalSurvival(Unlearning()).fit(*data)
    time_alone("ConformalSurvival.lower_bound, one row", f"fitted on {rows:,}", lambda: model.lower_bound(data[0][:1]))


@pytest.mark.parametrize("call", ["predict", "score"])
def test_many_rows(time_alone, call):
    model = ConformalSurvival(Unlearning()).fit(*cohort(3000))
    data = cohort(50_000)[: 3 if call == "score" else 1]
    time_alone(f"ConformalSurvival.{call}", "50,000 × 20", lambda: getattr(model, call)(*data))
