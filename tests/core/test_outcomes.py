import numpy as np
import pytest

from cpsval import InputError
from cpsval.core.kaplan_meier import censoring_curve
from cpsval.core.outcomes import Outcomes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entry": [0, 2]}, "entry is 2.0 at row 1. A row must enter before"),
        ({"entry": [0]}, "entry has 1"),
        ({"competing": [1, 0]}, "row 0. That row is an event too"),
        ({"competing": [0, 2]}, "Code competing events as 1"),
    ],
)
def test_impossible_rows_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Outcomes.checked([1, 2], [1, 0], **options)


@pytest.mark.parametrize("tie", [0.0, 1.0])
def test_events_leave_before_the_censorings_tied_with_them(tie):
    outcomes = Outcomes.checked([tie, tie, tie, 2], [1, 0, 0, 1], competing=[0, 1, 0, 0])
    assert censoring_curve(outcomes).survival_at([tie, 5]).tolist() == [0.5, 0.5]


def test_cutting_follow_up_censors_later_events_of_either_kind():
    cut = Outcomes.checked([1, 2, 3, 4], [1, 0, 1, 0], [0, 1, 0, 0], [0, 1, 0, 1]).cut_at(2)[1:]
    np.testing.assert_array_equal([cut.time, cut.event, cut.entry, cut.competing], [[2] * 3, [0] * 3, *[[1, 0, 0]] * 2])
