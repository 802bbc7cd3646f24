"""What each method costs, in CPU time, which other work on the machine disturbs less than the clock."""

from time import process_time

import numpy as np

from cpsval.core.protocols import Sample
from cpsval.scenarios import ScenarioSpec, build_scenario
from cpsval.study.records import Measured
from cpsval.study.spec import MethodEntry
from simulations.by_hand import draw_sets, measured, prepared

ROWS = (1_000, 10_000)
_ROWS_PER_ROUND = 20_000
_ROUNDS = 5


def milliseconds(method: MethodEntry, rows: int) -> Measured:
    """To calibrate on `rows` rows and give 200 bounds, without fitting the models or compiling."""
    rng = np.random.default_rng(0)
    spec = ScenarioSpec.model_validate({"censoring": "covariate", "model": "omits", "n_calibration": rows})
    scenario, replicates = build_scenario(spec, rng), _ROWS_PER_ROUND // rows
    ready, times = prepared(method.use, method.options, scenario, rng), []
    for _ in range(1 + _ROUNDS):
        calibration, X = draw_sets(scenario, replicates, rng)
        started = process_time()
        if getattr(ready, "batched", False):
            ready.fit(scenario.train, calibration, rng=rng).lower_bound(X, np.array([0.9]))
        else:
            for at in range(replicates):
                one = Sample(**{key: array[at] for key, array in vars(calibration).items() if array is not None})
                ready.fit(scenario.train, one, rng=rng).lower_bound(X[at], 0.9)
        times.append(1000 * (process_time() - started) / replicates)
    return measured(times[1:])
