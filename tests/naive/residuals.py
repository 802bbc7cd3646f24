"""The audit's residuals, one row and one cell at a time."""

from itertools import pairwise

import numpy as np


def step_residuals(steps, curves):
    outcomes, edges = steps.outcomes, steps.edges
    middles = (np.maximum(edges[:-1], 0) + edges[1:]) / 2
    out = np.zeros((len(outcomes), len(steps.ends)))
    for row, time in enumerate(outcomes.time):

        def survival(at, row=row):
            return 1.0 if at < 0 else curves[row].survival_at([at]).item()

        chance = steps.observed if steps.censoring is None else steps.censoring[row].survival_at(middles)[0]
        entry = -1.0 if outcomes.entry is None else outcomes.entry[row]
        competing = outcomes.competing is not None and outcomes.competing[row]
        for step, (first, last) in enumerate(pairwise([0, *steps.ends])):
            for cell in range(first, last) if survival(edges[first]) >= 0.01 else ():
                start, stop = max(entry, edges[cell]), min(np.inf if competing else time, edges[cell + 1])
                if start >= stop:
                    continue
                weight = min(10, chance[first:last].max() / chance[cell])
                if time <= edges[cell]:
                    weight *= chance[cell] / chance[np.searchsorted(edges, time) - 1]
                through = survival(edges[last])
                after = 0.0 if outcomes.event[row] and stop == time else through / survival(stop)
                out[row, step] += weight * (through / survival(start) - after)
    return out


def risk_with_leavers(outcomes, horizon, factor):
    """Follow each leaver through the later times, at `factor` times the hazard of those who stayed."""
    time, event, ended = outcomes.time, outcomes.event, outcomes.ended
    events = float(np.sum(event & (time <= horizon)))
    for left in time[~ended & (time < horizon)]:
        alive = 1.0
        for moment in np.unique(time[ended & (time > left) & (time <= horizon)]):
            at_risk = np.sum(time >= moment)
            failing = np.sum(event & (time == moment))
            spared = (1 - failing / at_risk) ** factor
            events += alive * (1 - spared)
            alive *= spared * (1 - np.sum(ended & ~event & (time == moment)) / (at_risk - failing))
    return events / len(time)
