import pytest

from cpsval.testing import assert_valid
from simulations.plugins.crepes_cps import Crepes
from simulations.plugins.lifelines_cox import ConformalCox
from tests.study.helpers import CENSORED, LOOSE, SMALL

STUDY = {"scenarios": [SMALL, CENSORED], **LOOSE}


@pytest.mark.parametrize("method", [Crepes, ConformalCox])
def test_the_example_plugins_keep_their_claims(method):
    results = assert_valid(method, STUDY)
    assert sum(check.outcome == "met" for check in results.checks) >= 3


def test_crepes_fails_if_it_claims_an_upper_bound_under_censoring():
    with pytest.raises(AssertionError, match="upper_bound_coverage in censored: violated"):
        assert_valid(type("Bold", (Crepes,), {"claims": ["upper_bound_coverage"]}), STUDY)
