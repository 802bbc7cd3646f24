"""The built-in methods: a name, and where its class lives under `cpsval`. Each is imported on first use."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from cpsval.core.errors import check_choice
from cpsval.core.registry import registry

if TYPE_CHECKING:
    from cpsval.methods.calibrator import Calibrator


class Method(NamedTuple):
    name: str  # for commands and study files
    title: str  # for reports
    place: str


# A line here offers a `Calibrator` to the wrapper, the audit and studies.
CALIBRATORS = registry(
    Method("self_consistent_ipot", "Self-consistent iPOT", "methods.self_consistent.calibrator:SelfConsistentIPOT"),
    Method("ksp", "KSP", "methods.rivals.ksp:KSP"),
    Method("csd_ipot", "CSD-iPOT", "methods.csd.ipot:CSDiPOT"),
    Method("csd", "CSD", "methods.csd.shifted_quantiles:CSD"),
    Method("mondrian_cps", "Mondrian CPS", "methods.mondrian.calibrator:MondrianCPS"),
)

# These follow the plug-in protocol, and run in studies only.
PLUGINS = registry(
    Method("guarded_default", "Guarded default", "wrapping.guarded_plugin:GuardedDefault"),
    Method("mondrian_events_only", "Mondrian CPS, events only", "methods.mondrian_plugin:EventsOnlyMondrian"),
    Method("fixed_strata_ipot", "Fixed-strata iPOT", "methods.self_consistent.plugin:FixedStrataMethod"),
    Method("uncalibrated", "Uncalibrated model", "methods.baselines:Uncalibrated"),
    Method("kaplan_meier", "Kaplan–Meier", "methods.baselines:KaplanMeierMethod"),
    Method("random_survival_forest", "Random survival forest", "methods.baselines:RandomSurvivalForestMethod"),
    Method("quantile_forest", "Quantile forest", "methods.baselines:QuantileForestMethod"),
    Method("naive_cqr", "Naive CQR", "methods.rivals.cqr:NaiveCQR"),
    Method("candes", "Candès–Lei–Ren", "methods.rivals.candes:Candes"),
    Method("gui", "Gui et al., as in the paper", "methods.rivals.gui:Gui"),
    Method("sesia_svetnik", "Sesia–Svetnik", "methods.rivals.sesia_svetnik:SesiaSvetnik"),
    Method("ipcw", "IPCW", "methods.rivals.ipcw:IPCW"),
    Method("aipcw", "AIPCW, integral form", "methods.rivals.ipcw:AIPCW"),
    Method("davidov_focused", "Davidov et al., focused", "methods.rivals.davidov:DavidovFocused"),
    Method("davidov_fused", "Davidov et al., fused", "methods.rivals.davidov:DavidovFused"),
    Method("pac_cqr", "PAC CQR", "methods.rivals.cqr:PacCQR"),
    Method("no_plus_one", "No +1", "methods.controls.ranks:NoPlusOne"),
    Method("rank_off_by_one", "Rank off by one", "methods.controls.ranks:RankOffByOne"),
    Method("lower_from_upper_curve", "Lower from upper curve", "methods.controls.ranks:LowerFromUpperCurve"),
    Method("frozen_smoothing", "Frozen smoothing", "methods.controls.ranks:FrozenSmoothing"),
    Method("ties_excluded", "Ties excluded", "methods.controls.ranks:TiesExcluded"),
    Method("censorings_first", "Censorings first", "methods.controls.ranks:CensoringsFirst"),
    Method("censored_as_events", "Censored as events", "methods.controls.censoring:CensoredAsEvents"),
    Method("censored_dropped", "Censored dropped", "methods.controls.censoring:CensoredDropped"),
    Method("censored_imputed", "Censored imputed", "methods.controls.censoring:CensoredImputed"),
    Method("residual_scores", "Residual scores", "methods.controls.censoring:ResidualScores"),
    Method("dependence_ignored", "Dependence ignored", "methods.controls.censoring:DependenceIgnored"),
    Method("found_as_event_time", "Date found as event time", "methods.controls.censoring:FoundAsEventTime"),
    Method("last_ok_usual_ties", "Last inspection, usual ties", "methods.controls.censoring:LastOkWithUsualTies"),
    Method("calibrated_on_training", "Calibrated on training", "methods.controls.rows:CalibratedOnTraining"),
    Method("one_curve_for_all", "One curve for all", "methods.controls.rows:OneCurveForAll"),
    Method("misaligned_rows", "Misaligned rows", "methods.controls.rows:MisalignedRows"),
    Method("wobbling_outputs", "Wobbling outputs", "methods.controls.promises:WobblingOutputs"),
    Method("ignores_entry", "Ignores entry", "methods.controls.risk_sets:IgnoresEntry"),
    Method("competing_as_censored", "Competing as censored", "methods.controls.risk_sets:CompetingAsCensored"),
    Method("shifted_by_age", "Shifted by age", "methods.controls.risk_sets:ShiftedByAge"),
    Method("symmetric_limits", "Symmetric limits", "methods.controls.promises:SymmetricLimits"),
    Method("one_sided_ends", "One sided ends", "methods.controls.promises:OneSidedEnds"),
    Method("average_as_pac", "Average as PAC", "methods.controls.promises:AverageAsPac"),
)


def method_names() -> list[str]:
    return [*CALIBRATORS, *PLUGINS]


def method_title(name: str) -> str:
    """The name that a report shows. A user's own method keeps the name that it was given."""
    method = CALIBRATORS.get(name) or PLUGINS.get(name)
    return method.title if method else name


def calibrator_class(name: str) -> "type[Calibrator]":
    check_choice("method", name, CALIBRATORS)
    return resolve_name(f"cpsval.{CALIBRATORS[name].place}")
