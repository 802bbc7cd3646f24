"""The Mondrian paper's remark that the scoring model may be trained on any subset of the training rows."""

import numpy as np

from cpsval.core.protocols import Setting
from cpsval.methods.mondrian_plugin import MondrianMethod


class EventsOnlyMondrian(MondrianMethod):
    """Mondrian CPS on a least-squares score that is trained on the uncensored rows only."""

    def prepare(self, setting: Setting) -> None:
        X, time = setting.train.X[setting.train.event], setting.train.time[setting.train.event]
        slopes = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), time)[0][1:]
        # Not a matrix product, whose rounding depends on a row's position: equal rows must get equal scores.
        self.score = lambda X: np.einsum("...d,d->...", X, slopes)
