"""Harrell's concordance.

An event pairs with every row that outlives it or is censored at its time. Two tied events are no pair. Tied
predictions count ½.
"""

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector
from cpsval.core.errors import UndefinedError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels import concordance as kernels
from cpsval.kernels.product_limit import pack
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.common.pairs import NO_PAIRS, Pairs
from cpsval.metrics.common.ranks import rank, sort_keys


def harrell_c(
    time: ArrayLike,
    event: ArrayLike,
    risk: ArrayLike,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
) -> float:
    """The share of comparable pairs in which the earlier event has the higher risk.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        Higher for an earlier event. Only its order matters, and it may be ±∞. Ties count ½.
    entry : array of shape (n,), optional
        When each subject came under observation. An event pairs only with rows that had entered by then.
    competing : array of shape (n,), optional
        True where another event ended the row. Such a row never has the event, so it pairs with later events too.

    Returns
    -------
    float
        ½ is chance and 1 is perfect. `validate_risk` gives it up to a horizon, with an interval.

    References
    ----------
    Harrell, Califf, Pryor, Lee and Rosati (1982). Evaluating the yield of medical tests. JAMA 247, 2543–2546.

    Examples
    --------
    >>> harrell_c([1, 2, 3, 4], [1, 1, 0, 1], [0.9, 0.3, 0.5, 0.1])
    0.8
    """
    risks = as_vector("risk", risk)
    outcomes = Outcomes.checked(time, event, entry, competing, risk=risk)
    if outcomes.extras:
        follow_up = FollowUp.of(outcomes, np.inf)
        return Pairs(follow_up, risks).share(np.ones(len(follow_up.ending)))
    keys, order = sort_keys(pack(outcomes.time, outcomes.event))
    ranks, highest = rank(risks[order])
    concordant, tied, pairs = kernels.count_by_rank(keys, ranks, highest.bit_length())
    if not pairs:
        raise UndefinedError(NO_PAIRS)
    return (2 * concordant + tied) / (2 * pairs)
