"""The metrics against peers, where those are right."""

import numpy as np
import pytest

from cpsval import metrics
from tests.metrics.cohorts import Exponential, cohort


@pytest.mark.parametrize("decimals", [1, 15])
def test_harrell_c_agrees_with_lifelines(decimals):
    from lifelines.utils import concordance_index

    _, time, event, rate = cohort(np.random.default_rng(0), 600)
    time, risk = time.round(decimals), rate.round(decimals)
    assert metrics.harrell_c(time, event, risk) == pytest.approx(concordance_index(time, -risk, event), abs=1e-14)


def test_brier_scores_agree_with_scikit_survival_without_ties():
    peer, surv = pytest.importorskip("sksurv.metrics"), pytest.importorskip("sksurv.util").Surv
    rng, times = np.random.default_rng(1), np.linspace(0.1, 2, 15)
    _, train_time, train_event, _ = cohort(rng, 1000)
    _, time, event, rate = cohort(rng, 200)
    time, event, curves = np.minimum(time, 3), event & (time < 3), Exponential(rate)
    ours = time, event, curves, times, (train_time, train_event)
    theirs = surv.from_arrays(train_event, train_time), surv.from_arrays(event, time), curves.survival_at(times), times
    assert metrics.brier_score(*ours) == pytest.approx(peer.brier_score(*theirs)[1], abs=1e-13)
    assert metrics.integrated_brier_score(*ours) == pytest.approx(peer.integrated_brier_score(*theirs), abs=1e-13)


def test_a_pseudo_time_agrees_with_a_jackknife_of_lifelines_means():
    from lifelines import KaplanMeierFitter

    def mean(time, event):
        curve = KaplanMeierFitter().fit(time, event).survival_function_
        return np.diff(curve.index) @ curve.iloc[:-1, 0]

    _, time, event, _ = cohort(np.random.default_rng(2), 80)
    event[time.argmax()] = True
    pseudo_time = 81 * mean(np.append(time, 0.7), np.append(event, False)) - 80 * mean(time, event)
    assert metrics.mae_po([0.7], [0], [0], train=(time, event)) == pytest.approx(pseudo_time)
