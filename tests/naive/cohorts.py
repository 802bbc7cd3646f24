"""A small cohort, and a stand-in for pycox, for the tests of the model wrappers."""

import numpy as np
import pandas as pd


def cohort_with_truth(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=rows), "b": rng.normal(size=rows), "group": rng.integers(2, size=rows)})
    truth = np.exp(0.8 * X["a"].to_numpy() + 0.6 * rng.normal(size=rows))
    censoring = rng.exponential(4, rows)
    return X.set_axis(rng.permutation(rows) + 100), np.minimum(truth, censoring), truth <= censoring, truth


def cohort(rows, seed=0):
    return cohort_with_truth(rows, seed)[:3]


class PycoxStyle:
    """As in pycox: float32, a row per time, a column per subject, and a `predict` that is no time."""

    def predict_surv_df(self, X):
        times = np.array([1.0, 2.0, 3.0, 4.0])
        return pd.DataFrame(np.exp(-np.outer(times, np.exp(-np.asarray(X)[:, 0]))).astype(np.float32), index=times)

    def predict(self, X):
        return np.zeros((len(X), 4))
