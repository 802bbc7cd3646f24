"""Coverage and sharpness with the methods side by side: a table a measure, a row a scenario."""

from collections.abc import Iterator

from cpsval.core.defaults import CONFIDENCE
from cpsval.report.study.index import Index
from cpsval.study.records import Measured, ScenarioInfo

_SHOWN = ("coverage", "bound_ratio", "upper_coverage", "trivial_upper_bounds", "brier_score", "mean_p_value")


def falls_short(key: str, value: Measured) -> bool:
    """Whether this is a coverage that lies clearly below the promise."""
    return key.endswith("coverage") and value.mean + 3 * value.error < CONFIDENCE - 1e-9


class Comparison:
    def __init__(self, index: Index) -> None:
        self._index = index
        present = {key for row in index.results.sharpness for key in row.measures}
        # Where the true law is unknown there is no oracle, and the bound's own length stands for its sharpness.
        shown = ["mean_bound" if key == "bound_ratio" and key not in present else key for key in _SHOWN]
        self.measures = [key for key in shown if key in present]

    def methods(self, key: str) -> list[str]:
        rows = self._index.sharpness_by_method
        return [name for name in self._index.methods if any(key in row.measures for row in rows[name])]

    def rows(self, key: str) -> Iterator[tuple[ScenarioInfo, list[Measured | None]]]:
        """Each scenario that has the measure, with a value for each of `methods(key)`."""
        methods = self.methods(key)
        for name, scenario in self._index.scenarios.items():
            values = {row.method: row.measures.get(key) for row in self._index.sharpness_by_scenario[name]}
            if any(values.values()):
                yield scenario, [values.get(method) for method in methods]
