"""Thirty methods, each with one bug. Model-written with no knowledge of the search, and kept as written."""

import numpy as np
import pandas as pd

LOWER = {"lower_bound_coverage": "independent_censoring"}


def ridge(X, y):
    mean, sd = X.mean(0), X.std(0)
    sd = np.where(sd > 1e-12, sd, 1.0)
    Z = (X - mean) / sd
    beta = np.linalg.solve(Z.T @ Z + np.eye(Z.shape[1]), Z.T @ (y - y.mean())) / sd
    return y.mean() - mean @ beta, beta


def low(scores, confidence):
    k = int((1 - confidence) * (len(scores) + 1))
    return np.sort(scores)[k - 1] if k else -np.inf


def high(scores, confidence):
    return -low(-scores, confidence)


class _Model:
    def train(self, train):
        self.shift = 1e-3 * (np.mean(train.time) or 1.0)
        self.a, self.b = ridge(train.X, self.log(train.time))

    def log(self, t):
        return np.log(t + self.shift)

    def exp(self, z):
        return np.maximum(np.exp(np.minimum(z, 700)) - self.shift * (1 + 1e-9), 0.0)

    def mu(self, X):
        return self.a + X @ self.b

    def residuals(self, s):
        return self.log(s.time) - self.mu(s.X)

    def fit(self, train, calibration, *, rng):
        self.train(train)
        self.scores = self.calibrate(train, calibration, rng)
        return self

    def calibrate(self, train, cal, rng):
        return self.residuals(cal)


class _Lower(_Model):
    claims = LOWER

    def cut(self, confidence):
        return low(self.scores, confidence)

    def lower_bound(self, X, confidence):
        return self.exp(self.mu(X) + self.cut(confidence))


class PlainQuantile(_Lower):
    """np.quantile of the scores, with no finite-sample correction."""

    def cut(self, confidence):
        return np.quantile(self.scores, 1 - confidence)


class ClippedRank(_Lower):
    """Clips the rank into 1..n where the bound should be 0."""

    def cut(self, confidence):
        n = len(self.scores)
        return np.sort(self.scores)[np.clip(int((1 - confidence) * (n + 1)), 1, n) - 1]


class RefitOnAll(_Lower):
    """Refits the regression on training and calibration rows, then calibrates on the latter."""

    def calibrate(self, train, cal, rng):
        self.a, self.b = ridge(np.vstack([train.X, cal.X]), self.log(np.r_[train.time, cal.time]))
        return self.residuals(cal)


class WholeDays(_Lower):
    """Rounds bounds to the nearest whole unit for display."""

    def lower_bound(self, X, confidence):
        return np.round(super().lower_bound(X, confidence))


class Log1pExp(_Lower):
    """Transforms with log1p and goes back with exp."""

    def log(self, t):
        return np.log1p(t)

    def exp(self, z):
        return np.exp(np.minimum(z, 700))


class ForgetsCentring(_Lower):
    """Centres covariates for calibration, but not for prediction."""

    def calibrate(self, train, cal, rng):
        centre = train.X.mean(0)
        self.a += centre @ self.b
        return self.log(cal.time) - self.mu(cal.X - centre)


class DropsZeroTimes(_Lower):
    """Drops calibration rows with a time of 0, to keep the logarithm finite."""

    def calibrate(self, train, cal, rng):
        return self.residuals(cal)[cal.time > 0]


class UniqueScores(_Lower):
    """Sorts the scores with np.unique, which drops ties."""

    def calibrate(self, train, cal, rng):
        return np.unique(self.residuals(cal))


class TrimsOutliers(_Lower):
    """Removes calibration scores more than three standard deviations out."""

    def calibrate(self, train, cal, rng):
        r = self.residuals(cal)
        return r[np.abs(r - r.mean()) <= 3 * r.std() + 1e-12]


class SubsampleKeepsN(_Lower):
    """Keeps 2,000 scores to save memory, but takes the rank from the full count."""

    def calibrate(self, train, cal, rng):
        self.n = len(cal.time)
        return np.sort(rng.permutation(self.residuals(cal))[:2000])

    def cut(self, confidence):
        k = min(int((1 - confidence) * (self.n + 1)), len(self.scores))
        return self.scores[k - 1] if k else -np.inf


class SmallBinUsesMinimum(_Lower):
    """Mondrian over ten risk bins; a bin too small for the level uses its least score."""

    def calibrate(self, train, cal, rng):
        self.edges = np.quantile(self.mu(train.X), np.arange(1, 10) / 10)
        self.bins = np.searchsorted(self.edges, self.mu(cal.X))
        return self.residuals(cal)

    def lower_bound(self, X, confidence):
        cuts = np.full(10, -np.inf)
        for b in np.unique(self.bins):
            s = self.scores[self.bins == b]
            cuts[b] = max(low(s, confidence), s.min())
        return self.exp(self.mu(X) + cuts[np.searchsorted(self.edges, self.mu(X))])


class TunedOnCalibration(_Lower):
    """Picks, among 20 bootstrap fits, the one with the highest bounds on the calibration rows."""

    def calibrate(self, train, cal, rng):
        n, y = len(train.time), self.log(train.time)
        rows = rng.integers(n, size=(20, min(n, 60)))
        self.fits = [ridge(train.X[r], y[r]) for r in rows]
        self.centres = [np.mean(a + cal.X @ b) for a, b in self.fits]
        return [self.log(cal.time) - a - cal.X @ b for a, b in self.fits]

    def lower_bound(self, X, confidence):
        cuts = np.array([low(s, confidence) for s in self.scores])
        best = np.argmax(cuts + self.centres)
        a, b = self.fits[best]
        return self.exp(a + X @ b + cuts[best])


class CensoredSurviveToEnd(_Lower):
    """Counts a censored row as surviving to the end of follow-up."""

    def calibrate(self, train, cal, rng):
        return self.log(np.where(cal.event, cal.time, cal.time.max())) - self.mu(cal.X)


class PercentKey(_Lower):
    """Looks cut-offs up in a table keyed by the whole percentage."""

    def cut(self, confidence):
        return low(self.scores, int(confidence * 100 + 1e-9) / 100)


class KaplanMeierWrongFlag(_Lower):
    """Kaplan-Meier of the times as a floor on the bound, with the event flag reversed."""

    def calibrate(self, train, cal, rng):
        order = np.argsort(cal.time)
        self.t = cal.time[order]
        self.s = np.cumprod(1 - (cal.event[order] == 0) / np.arange(len(order), 0, -1))
        return self.residuals(cal)

    def lower_bound(self, X, confidence):
        below = np.flatnonzero(self.s <= confidence)
        own = super().lower_bound(X, confidence)
        return np.maximum(own, self.t[below[0]]) if len(below) else own


class ScaleFloorOnlyInFit(_Lower):
    """Normalised scores whose scale is floored in calibration but not in prediction."""

    def calibrate(self, train, cal, rng):
        self.c, self.d = ridge(train.X, np.log(np.abs(self.residuals(train)) + 1e-3))
        return self.residuals(cal) / np.maximum(self.scale(cal.X), 0.25)

    def scale(self, X):
        return np.exp(np.clip(self.c + X @ self.d, -20, 20))

    def lower_bound(self, X, confidence):
        return self.exp(self.mu(X) + self.scale(X) * self.cut(confidence))


class SortedChunks(_Lower):
    """Sorts large batches for speed, and undoes the sort with the order in place of its inverse."""

    def lower_bound(self, X, confidence):
        if len(X) <= 64:
            return super().lower_bound(X, confidence)
        order = np.argsort(self.mu(X), kind="stable")
        return super().lower_bound(X[order], confidence)[order]


class SmearedAfterwards(_Lower):
    """Applies the lognormal retransformation correction to the calibrated bound."""

    def lower_bound(self, X, confidence):
        return self.exp(self.mu(X) + self.cut(confidence) + self.scores.var() / 2)


class GridRoundsUp(_Lower):
    """Reports the first of 200 grid times at or after the bound."""

    def calibrate(self, train, cal, rng):
        self.grid = np.linspace(0, train.time.max(), 200)
        return self.residuals(cal)

    def lower_bound(self, X, confidence):
        return self.grid[np.minimum(np.searchsorted(self.grid, super().lower_bound(X, confidence)), 199)]


class ClipsToSeenTimes(_Lower):
    """Clips bounds into the range of event times seen in training."""

    def calibrate(self, train, cal, rng):
        seen = train.time[train.event.astype(bool)]
        self.range = (seen.min(), seen.max()) if len(seen) else (0, np.inf)
        return self.residuals(cal)

    def lower_bound(self, X, confidence):
        return np.clip(super().lower_bound(X, confidence), *self.range)


class WinsorisesNewRows(_Lower):
    """Winsorises covariates at the 5th and 95th percentiles in prediction only."""

    def calibrate(self, train, cal, rng):
        self.limits = np.quantile(train.X, [0.05, 0.95], axis=0)
        return self.residuals(cal)

    def lower_bound(self, X, confidence):
        return super().lower_bound(np.clip(X, *self.limits), confidence)


class HalvesAbsoluteResiduals(_Lower):
    """Takes one side of a symmetric interval at twice the error rate."""

    def cut(self, confidence):
        return 0.0 if confidence <= 0.5 else -high(np.abs(self.scores), 2 * confidence - 1)


class Float32Times(_Lower):
    """Stores the calibration times in single precision."""

    def calibrate(self, train, cal, rng):
        return cal.time.astype(np.float32)

    def lower_bound(self, X, confidence):
        return np.full(len(X), float(self.cut(confidence)))


class DropsDuplicates(_Lower):
    """Calls drop_duplicates on time and event, as if equal rows were double entries."""

    def calibrate(self, train, cal, rng):
        keep = ~pd.DataFrame({"time": cal.time, "event": cal.event}).duplicated().to_numpy()
        return self.residuals(cal)[keep]


class IntegerCovariates(_Lower):
    """Casts new rows to integers when the first training row looked whole."""

    def calibrate(self, train, cal, rng):
        self.whole = train.X[0] == np.round(train.X[0])
        return self.residuals(cal)

    def lower_bound(self, X, confidence):
        return super().lower_bound(np.where(self.whole, np.trunc(X), X), confidence)


class PoolsTrainingScores(_Lower):
    """Tops up a calibration set of under 100 rows with in-sample training scores."""

    def calibrate(self, train, cal, rng):
        r = self.residuals(cal)
        return np.r_[r, self.residuals(train)] if len(r) < 100 else r


class UpperFromEventsOnly(_Model):
    """Upper bound calibrated on the uncensored rows alone."""

    def calibrate(self, train, cal, rng):
        return self.residuals(cal)[cal.event.astype(bool)]

    def upper_bound(self, X, confidence):
        return np.exp(self.mu(X) + high(self.scores, confidence) + 1e-9) - self.shift


class UpperCappedAtFollowUp(_Model):
    """Upper bound whose infinite values are replaced by ten times the longest follow-up."""

    def calibrate(self, train, cal, rng):
        self.last = 10 * cal.time.max()
        return np.where(cal.event, self.residuals(cal), np.inf)

    def upper_bound(self, X, confidence):
        return np.nan_to_num(np.exp(self.mu(X) + high(self.scores, confidence) + 1e-9) - self.shift, posinf=self.last)


class StrictPValue:
    """Lower-tail p-value that counts only strictly earlier times, so ties are lost."""

    def fit(self, train, calibration, *, rng):
        self.t = np.sort(calibration.time)
        return self

    def p_value(self, X, time, tail):
        if tail == "upper":
            return np.ones(len(X))
        return (1 + np.searchsorted(self.t, time, side="left")) / (len(self.t) + 1)


class PValueWithoutPlusOne(_Model):
    """Lower-tail p-value that leaves the test row out of the count."""

    def p_value(self, X, time, tail):
        if tail == "upper":
            return np.ones(len(X))
        return np.searchsorted(np.sort(self.scores), self.log(time) - self.mu(X) + 1e-9, side="right") / len(
            self.scores
        )


BUGS = [c for n, c in list(globals().items()) if isinstance(c, type) and c.__module__ == __name__ and n[0] != "_"]
