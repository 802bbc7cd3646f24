import numba
import pytest

from cpsval.audit import fitting, twin
from cpsval.scenarios import pilot


@pytest.fixture(scope="module", autouse=True)
def _smaller_simulations():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(twin, "_REPLICATES", 2)
        patch.setattr(twin, "_TEST_ROWS", 100)
        patch.setattr(pilot, "_ROWS", 1024)
        if numba.config.DISABLE_JIT:
            patch.setattr(twin, "MAX_TWIN_CALIBRATION", 60)
            patch.setattr(fitting, "FOLDS", 3)
        yield
