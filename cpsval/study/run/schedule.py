"""How a scenario's replicates are cut into blocks. It depends on the study's sizes alone, never on its methods."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from cpsval.scenarios import Scenario
from cpsval.study.spec import Study

_CELLS_PER_BLOCK = 1 << 20  # keeps a block's arrays within a few megabytes
_LARGEST_BLOCK = 2048
_FAST_GROWTH = 128  # replicates, up to which they quadruple each round
_CELLS_PER_TEST_ROW = 8  # a test row has a bound at each level


@dataclass(frozen=True)
class Schedule:
    """Blocks start small, so that a slow or broken method shows at once, and grow with the replicates done."""

    largest: int
    first_look: int
    limit: int
    slow: bool = False

    @classmethod
    def of(cls, scenario: Scenario, study: Study) -> Self:
        spec = scenario.spec
        rows = max(spec.n_train, spec.n_calibration + spec.n_test)
        cells = rows * max(2, spec.columns) + _CELLS_PER_TEST_ROW * spec.n_test
        if study.slow:  # the replicates that are asked at one level come on top of the others
            return cls(1, study.first_look, 2 * study.max_replicates, slow=True)
        return cls(max(1, min(_LARGEST_BLOCK, _CELLS_PER_BLOCK // cells)), study.first_look, study.max_replicates)

    def round_from(self, start: int) -> Iterator[tuple[int, int]]:
        """The (start, size) of the blocks up to the next look at the evidence."""
        if start < self.first_look:
            stop = min(self.first_look, max(2, 4 * start if start < _FAST_GROWTH else 2 * start))
        else:
            growth = max(1, start // 4)
            # Whole blocks, once they are at their largest.
            stop = min(self.limit, start + (growth if growth < self.largest else growth - growth % self.largest))
        yield from self.blocks(start, stop)

    def blocks(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        if start == 0 and self.slow:  # the same two replicates as in the contract check
            yield 0, 2
            start = 2
        for at in range(start, min(stop, self.limit), self.largest):
            yield at, min(self.largest, stop - at)

    def block_of(self, replicate: int) -> tuple[int, int]:
        if self.slow:
            return (0, 2) if replicate < 2 else (replicate, 1)
        done = 0
        while True:
            for start, size in self.round_from(done):
                done = start + size
                if replicate < done:
                    return start, size
