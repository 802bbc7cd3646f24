from functools import partial

import numba
import pytest

from cpsval.audit import crossfit, twin
from cpsval.audit.diagnostics import held_out
from cpsval.scenarios import pilot


@pytest.fixture(scope="module", autouse=True)
def _smaller_simulations():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(twin, "_REPLICATES", 4)
        patch.setattr(twin, "_TEST_ROWS", 100)
        patch.setattr(pilot, "_ROWS", 1024)
        if numba.config.DISABLE_JIT:
            patch.setattr(twin, "_REPLICATES", 2)
            patch.setattr(twin, "MAX_TWIN_CALIBRATION", 60)
            patch.setattr(held_out, "_SLAB_DIRECTIONS", 2)
            patch.setattr(held_out, "_RESAMPLES", 2)
            patch.setattr(crossfit, "CSD", partial(crossfit.CSD, n_levels=2))
        yield
