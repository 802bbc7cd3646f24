"""Events that nobody sees happen: each is found at the next inspection."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from cpsval.kernels.types import Floats
from cpsval.scenarios.curves import round_down
from cpsval.scenarios.mechanisms.base import Censoring, Mechanism, solve_factor
from cpsval.scenarios.mechanisms.independent import Exponential
from cpsval.scenarios.pilot import Pilot


class Inspections(Mechanism):
    """Events are found at inspections, `gap` median lives apart, and subjects drop out independently.

    A "fixed" schedule is one grid for everyone. A "random" one is a Poisson process for each subject, with one more
    inspection on leaving.
    """

    name = "inspections"

    gap: float = Field(0.25, ge=0.001, le=10)
    schedule: Literal["fixed", "random"] = "fixed"

    @property
    def extras(self) -> tuple[str, ...]:
        return ("last_ok",)

    def unit(self, pilot: Pilot) -> Censoring:
        unit = Exponential().unit(pilot)
        return replace(unit, facts=unit.facts | {"inspections"})

    def at_rate(self, pilot: Pilot, rate: float | None) -> Censoring:
        assert rate is not None
        unit, times = self.unit(pilot), pilot.finite_times
        step = self.gap * float(np.median(times[times > 0]))

        def at_random(time: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
            since, until = step * rng.standard_exponential((2, *time.shape))
            return np.maximum(time - since, 0.0), np.where(time > 0, time + until, 0.0)

        @np.errstate(over="ignore")
        def on_the_grid(time: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
            before = round_down(np.nextafter(time, -np.inf), step)
            return np.maximum(before, 0.0), (np.rint(before / step) + 1) * step

        if self.schedule == "random":
            return replace(super().at_rate(pilot, rate), inspect=at_random)
        found = on_the_grid(pilot.time, np.random.default_rng(0))[1]
        dropout = unit.rescaled(solve_factor(replace(pilot, time=found), unit, rate))
        return replace(dropout.rounded_down(step), facts=unit.facts | {"shared_inspections"}, inspect=on_the_grid)
