"""Slow, obvious forms of what self-consistent iPOT computes."""

import numpy as np
from scipy.interpolate import interp1d
from scipy.special import betainc, betaincc, digamma, expit, polygamma


def p_values(scores, events, own):
    """The upper and lower p-value of the score `own` among one stratum's censored scores."""

    def hazard(at, extra):
        return (np.sum(events & (scores == at)) + extra) / (np.sum(scores >= at) + 1)

    upper = np.prod([1 - hazard(at, 0) for at in np.unique(scores[scores < own])])
    return upper, 1 - upper * (1 - hazard(own, 1))


def link_survival(link, eta):
    """The log-F law, with mean 0 and the logit's variance."""
    variance = polygamma(1, link.early) + polygamma(1, link.late)
    x = eta * np.sqrt(3 * variance) / np.pi + digamma(link.early) - digamma(link.late)
    return np.where(x > 0, betainc(link.late, link.early, expit(-x)), betaincc(link.early, link.late, expit(x)))


def log_likelihood(parameters, link, knots, terms, weights, z, before, exact):
    """Straight from the link's law. Up to a constant, as an event's density is in the pieces' widths."""
    shift, spread = parameters[len(knots) :].reshape(2, -1) @ terms
    h = interp1d(knots, parameters[: len(knots)], fill_value="extrapolate")
    total = 0.0
    for at, place in enumerate(z):

        def survival(where, at=at):
            return 1.0 if where == -np.inf else link_survival(link, np.exp(spread[at]) * h(where) + shift[at])

        if at < exact:
            total += np.log((survival(place - 1e-4) - survival(place + 1e-4)) / 2e-4)
        elif at < exact + len(before):
            total += np.log(survival(before[at - exact]) - survival(place))
        else:
            total += weights[at] * np.log(survival(place))
    return total


def selected_terms(candidates, residual, variance, threshold):
    """Forward selection, with a whole weighted regression at each step."""

    def fit(chosen):
        design = np.vstack([np.ones(len(residual)), candidates[chosen]])
        weights = np.linalg.solve(design * variance @ design.T, design @ residual)
        return weights @ design @ residual, weights[1:]

    chosen = []
    while True:
        gain, best = max((fit([*chosen, at])[0], at) for at in range(len(candidates)) if at not in chosen)
        if gain - fit(chosen)[0] < threshold:
            return dict(zip(chosen, fit(chosen)[1], strict=True))
        chosen.append(best)
