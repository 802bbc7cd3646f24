"""The built-in methods: a name, and where its class lives under `cpsval`. Each is imported on first use."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from cpsval.core.errors import check_choice

if TYPE_CHECKING:
    from cpsval.methods.calibrator import Calibrator


class Registered(NamedTuple):
    title: str
    place: str


# A line here offers a `Calibrator` to the wrapper, the audit and studies.
CALIBRATORS = {
    "self_consistent_ipot": Registered("Self-consistent iPOT", "methods.self_consistent.calibrator:SelfConsistentIPOT"),
    "ksp": Registered("KSP", "methods.rivals.ksp:KSP"),
    "csd_ipot": Registered("CSD-iPOT", "methods.csd.ipot:CSDiPOT"),
    "csd": Registered("CSD", "methods.csd.shifted_quantiles:CSD"),
    "mondrian_cps": Registered("Mondrian CPS", "methods.mondrian.calibrator:MondrianCPS"),
}

# These follow the plug-in protocol, and run in studies only.
PLUGINS = {
    "guarded_default": "wrapping.guarded_plugin:GuardedDefault",
    "mondrian_events_only": "methods.mondrian_plugin:EventsOnlyMondrian",
    "fixed_strata_ipot": "methods.self_consistent.plugin:FixedStrataMethod",
    "uncalibrated": "methods.baselines.uncalibrated:Uncalibrated",
    "kaplan_meier": "methods.baselines:KaplanMeierMethod",
    "random_survival_forest": "methods.baselines:RandomSurvivalForestMethod",
    "quantile_forest": "methods.baselines:QuantileForestMethod",
    "naive_cqr": "methods.rivals.naive_cqr:NaiveCQR",
    "candes": "methods.rivals.candes:Candes",
    "gui": "methods.rivals.gui:Gui",
    "sesia_svetnik": "methods.rivals.sesia_svetnik:SesiaSvetnik",
    "ipcw": "methods.rivals.ipcw:IPCW",
    "aipcw": "methods.rivals.ipcw:AIPCW",
    "davidov_focused": "methods.rivals.davidov:DavidovFocused",
    "davidov_fused": "methods.rivals.davidov:DavidovFused",
    "pac_cqr": "methods.rivals.pac_cqr:PacCQR",
    "no_plus_one": "methods.controls.ranks:NoPlusOne",
    "rank_off_by_one": "methods.controls.ranks:RankOffByOne",
    "lower_from_upper_curve": "methods.controls.ranks:LowerFromUpperCurve",
    "frozen_smoothing": "methods.controls.ranks:FrozenSmoothing",
    "ties_excluded": "methods.controls.ties:TiesExcluded",
    "censorings_first": "methods.controls.ties:CensoringsFirst",
    "censored_as_events": "methods.controls.censoring:CensoredAsEvents",
    "censored_dropped": "methods.controls.censoring:CensoredDropped",
    "censored_imputed": "methods.controls.censoring:CensoredImputed",
    "residual_scores": "methods.controls.censoring:ResidualScores",
    "calibrated_on_training": "methods.controls.rows:CalibratedOnTraining",
    "one_curve_for_all": "methods.controls.rows:OneCurveForAll",
    "misaligned_rows": "methods.controls.rows:MisalignedRows",
    "wobbling_outputs": "methods.controls.wobble:WobblingOutputs",
    "ignores_entry": "methods.controls.risk_sets:IgnoresEntry",
    "competing_as_censored": "methods.controls.risk_sets:CompetingAsCensored",
    "shifted_by_age": "methods.controls.risk_sets:ShiftedByAge",
    "one_sided_ends": "methods.controls.promises:OneSidedEnds",
    "average_as_pac": "methods.controls.promises:AverageAsPac",
}


def method_names() -> list[str]:
    return [*CALIBRATORS, *PLUGINS]


def calibrator_class(name: str) -> "type[Calibrator]":
    check_choice("method", name, CALIBRATORS)
    return resolve_name(f"cpsval.{CALIBRATORS[name].place}")
