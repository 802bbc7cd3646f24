import pickle
from functools import cache

import numpy as np
import pytest
from sklearn.base import clone

from cpsval import ConformalSurvival, InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.estimators import adopt
from tests.naive.cohorts import cohort, cohort_with_truth, competing_cohort, error_from_truth

models = pytest.importorskip("pycox.models")
torch = pytest.importorskip("torch")
tt = pytest.importorskip("torchtuples")

pytestmark = pytest.mark.filterwarnings("ignore:Using a non-tuple sequence", "ignore:.*event at start time")

X, TIME, EVENT = cohort(500)
NEW, NEW_TIME, NEW_EVENT, TRUTH = cohort_with_truth(600, seed=1)
CUTS = np.array([0, 1, 2, 4, 8.0])
KINDS = ["CoxPH", "CoxCC", "CoxTime", "LogisticHazard", "PMF", "MTLR", "DeepHitSingle", "PCHazard"]


def floats(values):
    return np.array(values, np.float32, order="C")


def train(model, inputs, target):
    model.optimizer.set_lr(0.1)
    model.fit(inputs, target, 250, 15, verbose=False)
    return model


@cache
def trained(name):
    torch.manual_seed(0)
    np.random.seed(0)  # noqa: NPY002
    kind, target = getattr(models, name), (floats(np.ceil(20 * TIME.clip(max=3)) / 20), floats(EVENT & (TIME < 3)))
    if name == "CoxTime":
        labels, net = kind.label_transform(), models.cox_time.MLPVanillaCoxTime(3, [8], False)
        model = train(kind(net, tt.optim.Adam, labtrans=labels), floats(X), labels.fit_transform(*target))
    elif name.startswith("Cox"):
        model = train(kind(torch.nn.Linear(3, 1), tt.optim.Adam), floats(X), target)
    else:
        # Given cuts, PCHazard's own transform cannot run.
        labels = (
            kind.label_transform(8, "quantiles").fit(TIME, EVENT) if name == "PCHazard" else kind.label_transform(CUTS)
        )
        model = kind(torch.nn.Linear(3, labels.out_features), tt.optim.Adam, duration_index=labels.cuts)
        return train(model, floats(X), labels.transform(TIME, EVENT.astype(int)))
    model.compute_baseline_hazards()
    return model


@pytest.mark.parametrize("name", KINDS)
def test_curves_are_the_librarys_from_a_frame_an_array_or_a_tensor(name):
    own = trained(name).predict_surv_df(floats(X[:9]))
    for table in (X[:9], X[:9].to_numpy(), torch.tensor(floats(X[:9]))):
        curves = predict_curves(trained(name), table)
        np.testing.assert_allclose(curves.survival_at(own.index.to_numpy()), own.T, atol=1e-5)
    assert curves.interpolation == ("step" if name.startswith("Cox") else "linear")


@pytest.mark.parametrize("name", KINDS)
def test_the_wrapper_copies_pickles_and_covers(name):
    wrapper = clone(ConformalSurvival(trained(name), prefit=True)).fit(*cohort(600, seed=2))
    model = pickle.loads(pickle.dumps(wrapper))
    assert np.mean(model.lower_bound(NEW, 0.8) <= TRUTH) == pytest.approx(0.8, abs=0.07)
    assert model.score(NEW, NEW_TIME, NEW_EVENT) > 0.7
    assert wrapper.estimator_.net is not trained(name).net
    assert trained(name).optimizer is not None


def test_cuts_are_joined_as_pycox_itself_interpolates_them():
    model = trained("LogisticHazard")
    own = model.interpolate(5).predict_surv_df(floats(NEW))
    for curves in (
        predict_curves(model, NEW),
        predict_curves(adopt(model.interpolate(5), NEW, Outcomes(NEW_TIME, NEW_EVENT)), NEW),
    ):
        np.testing.assert_allclose(curves.survival_at(own.index.to_numpy()), own.T, atol=1e-5)
        assert np.mean(curves.lower_bound(0.9) <= TRUTH) > 0.85


class TwoInputs(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.numbers, self.groups = torch.nn.Linear(2, 1), torch.nn.Embedding(2, 1)

    def forward(self, numbers, group):
        return self.numbers(numbers) + self.groups(group)


def test_a_tuple_of_inputs_is_passed_on():
    def inputs(table):
        return floats(table[["a", "b"]]), np.array(table["group"])

    torch.manual_seed(0)
    model = train(models.CoxPH(TwoInputs(), tt.optim.Adam), inputs(X), (floats(TIME), floats(EVENT)))
    with pytest.raises(InputError, match="compute_baseline_hazards"):
        predict_curves(model, inputs(X))
    model.compute_baseline_hazards()
    wrapper = ConformalSurvival(model, prefit=True).fit(inputs(NEW), NEW_TIME, NEW_EVENT)
    assert wrapper.score(inputs(X), TIME, EVENT) > 0.7


def test_deephit_gives_the_first_causes_incidence_where_events_compete():
    table, outcomes = competing_cohort(1000)
    cuts = np.array([0, 0.25, 0.5, 1, 1.5, 2, 3, 4])
    interval, ended = models.DeepHitSingle.label_transform(cuts).transform(outcomes.time, outcomes.ended.astype(int))
    torch.manual_seed(0)
    net = torch.nn.Sequential(torch.nn.Linear(2, 16), torch.nn.Unflatten(1, (2, 8)))
    model = models.DeepHit(net, tt.optim.Adam, alpha=1.0, duration_index=cuts)
    train(model, floats(table), (interval, (ended * (1 + outcomes.competing)).astype(np.int64)))
    assert error_from_truth(adopt(model, table, outcomes), 0.5) < 0.04
    assert error_from_truth(model, 0.5) > 0.1  # alone, it gives survival from all causes


def test_refusals_say_what_would_work():
    with pytest.raises(InputError, match="prefit=True"):
        ConformalSurvival(trained("PMF")).fit(X, TIME, EVENT)
    with pytest.raises(InputError, match="duration_index"):
        predict_curves(models.PMF(torch.nn.Linear(3, 4)), X)
