"""Methods in R, against real R."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from cpsval import InputError
from cpsval.cli import main
from cpsval.core.protocols import Sample
from cpsval.study import run_study
from cpsval.study.plan import Plan
from cpsval.study.plugins.declarations import Declarations
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.loaded_code import CodeWatch
from cpsval.study.plugins.r.process import RError
from cpsval.study.replay import replay
from tests.study.helpers import CENSORED, OrderStatistic, by_claim, run_one, study

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs Rscript")

RIGHT = """
fit <- function(train, calibration) {{ {extra}; sort(c(0, calibration$time)) }}
lower_bound <- function(fitted, X, confidence) rep(fitted[floor((1 - confidence) * length(fitted)) + {first}], nrow(X))
"""
AWKWARD = np.array([0.1 + 0.2, 5e-324, 1.7976931348623157e308, -0.0, np.inf, np.pi])
ROWS = Sample(AWKWARD.reshape(3, 2), AWKWARD[:3], np.array([True, False, True]))


@pytest.fixture
def script(tmp_path):
    def write(text, name="mine.R"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return write


def fitted(path, train=ROWS, seed=0, **options):
    return Plugin.find(path, options).create().fit(train, ROWS, rng=np.random.default_rng(seed))


@needs_r
def test_a_method_gets_the_checks_of_its_python_twin_and_a_rank_off_by_one_is_caught(script):
    right = run_study(study([script(RIGHT.format(extra="cat('noise')", first=1))]))
    assert (right.exit_status, right.methods[0].name) == (0, "mine")
    assert right.checks == run_one(OrderStatistic).checks
    wrong = study([script(RIGHT.format(extra="NULL", first=2))], claims=["lower_bound_coverage"], tolerance=0.01)
    assert run_study(wrong, isolate=False).checks[0].verdict == "violated"


@needs_r
def test_arrays_and_options_arrive_whole(script):
    text = """
    fit <- function(train, calibration, size, label, flag, grid) {
      stopifnot(identical(label, 'a"\\\\\\u00e9'), isTRUE(flag), identical(grid, list(at = c(1, 2.5))))
      stopifnot(identical(calibration$event, c(TRUE, FALSE, TRUE)), names(train) == c("X", "time", "event"))
      list(X = train$X, time = calibration$time, size = size)
    }
    survival <- function(fitted, X, times) if (length(times) == 1) X[, "x2"] else fitted$X
    p_value <- function(fitted, X, time, tail) if (tail == "upper") cbind(fitted$time) else c(NA, time[-1])
    groups <- function(fitted, X) c("b", "a", "b")
    effective_sample_size <- function(fitted) fitted$size
    """
    predictor = fitted(script(text), size=0.1 + 0.2, label='a"\\é', flag=True, grid={"at": [1, 2.5]})
    assert predictor.survival(ROWS.X, np.ones(2)).tobytes() == ROWS.X.tobytes()
    assert predictor.survival(ROWS.X, np.ones(1)).tobytes() == ROWS.X[:, 1:].tobytes()
    assert predictor.p_value(ROWS.X, ROWS.time, "upper").tolist() == ROWS.time.tolist()
    assert np.isnan(predictor.p_value(ROWS.X, ROWS.time, "lower")).tolist() == [True, False, False]
    assert (predictor.groups(ROWS.X).tolist(), predictor.effective_sample_size) == ([2, 1, 2], 0.1 + 0.2)
    assert not hasattr(predictor, "lower_bound")


@needs_r
def test_any_option_name_reaches_fit_and_the_scripts_s3_methods_are_found(script):
    text = """
    median.mine <- function(x, ...) 42
    length <- function(x) stop("the bridge took the script's function")
    fit <- function(train, calibration, seed, ...) c(seed, ..., calibration$time[1])
    seen <- function(fitted) c(fitted, sapply(list(structure(1, class = "mine")), median))
    """
    names = ["seed", "k", "r", "rows", "key", "options", "c", "t", "self", "name"]
    method = Plugin.find(script(text), {name: number for number, name in enumerate(names)}).create()
    predictor = method.fit(ROWS, ROWS, rng=np.random.default_rng(0))
    assert predictor.seen().tolist() == [*range(len(names)), ROWS.time[0], 42]


class SharesTheModels(OrderStatistic):
    def prepare(self, setting):
        self.model, self.censoring = setting.model, setting.censoring_model
        self.early = 2 * setting.train.time.min()

    def lower_bound(self, X, confidence):
        curves = self.model.curves(X)
        bound = curves.quantile([1 - confidence])[:, 0] * curves.survival_at([self.early, 1])[:, 0]
        return bound * self.censoring(X).survival_at_each(bound) / (1 + np.abs(self.model.score(X)))


@needs_r
def test_prepare_gets_the_models_that_a_python_method_gets_and_outlives_a_crash(script, tmp_path):
    text = """
    prepare <- function(setting, scale) list(setting = setting, early = scale * min(setting$train$time))
    fit <- function(train, calibration, prepared) if (file.exists("crash")) quit() else prepared
    lower_bound <- function(fitted, X, confidence) with(c(as.list(fitted$setting), fitted), {
      bound <- model$quantile(X, 1 - confidence)[, 1] * model$survival(X, c(early, 1))[, 1]
      bound * censoring_model$survival_at_each(X, bound) / (1 + abs(model$score(X)))
    })
    """
    spec = study([{"use": script(text), "options": {"scale": 2}}], [CENSORED], claims=["lower_bound_coverage"])
    twin = run_one(SharesTheModels, [CENSORED], claims=["lower_bound_coverage"])
    assert run_study(spec, isolate=False).checks == twin.checks
    plan = Plan(spec)
    method = plan.handles["censored"].candidate("mine", plan.methods["mine"].plugin).method
    rng = np.random.default_rng(0)
    before = method.fit(ROWS, ROWS, rng=rng).lower_bound(np.ones((1, 2)), 0.9)
    (tmp_path / "crash").touch()
    with pytest.raises(RError, match="R ended"):
        method.fit(ROWS, ROWS, rng=rng)
    (tmp_path / "crash").unlink()
    assert method.fit(ROWS, ROWS, rng=rng).lower_bound(np.ones((1, 2)), 0.9) == before
    with pytest.raises(RError, match="level"):
        method.fit(ROWS, ROWS, rng=rng).lower_bound(np.ones((1, 2)), 7)


@needs_r
@pytest.mark.parametrize(("time", "verdict"), [("last_ok", "holds"), ("time", "violated")])
def test_a_script_can_claim_inspections_and_bounded_dependence(script, time, verdict):
    text = f"""
    needs <- c("last_ok", "dependence")
    claims <- "lower_bound_coverage"
    fit <- function(train, calibration) {{
      sort(c(0, if (is.null(calibration$last_ok)) calibration$time else calibration${time}))
    }}
    lower_bound <- function(fitted, X, confidence, dependence = 1) {{
      if (dependence > 1) stop("given ", dependence)
      rep(fitted[floor((1 - confidence) * length(fitted)) + 1], nrow(X))
    }}"""
    seen = {**CENSORED, "name": "seen", "rate": 0.1, "censoring": {"name": "inspections", "gap": 1}}
    jump = {**CENSORED, "name": "jump", "censoring": {"name": "jump", "factor": 0.25}}
    results = run_study(study([script(text)], [seen, jump], claims=["lower_bound_coverage"]), isolate=False)
    assert [check.expected for check in results.checks] == ["holds", "holds"]
    assert (results.checks[0].verdict, "given 4" in results.checks[1].failure.message) == (verdict, True)


@needs_r
def test_r_is_seeded_from_the_replicate_and_unused_training_rows_are_never_drawn(script):
    path = script("fit <- function(train, calibration) runif(1)\ndraw <- function(fitted) c(fitted, runif(1))")
    first, again, other = (fitted(path, train=None, seed=seed).draw() for seed in (0, 0, 1))
    assert first.tolist() == again.tolist()
    assert len({*first, *other}) == 4


@needs_r
@pytest.mark.parametrize(
    ("act", "said"),
    [
        ('stop("too early")', "RError: too early (mine.R, line 2)"),
        ('{ message("goodbye"); quit(status = 0) }', "RError: R ended with status 0: goodbye"),
    ],
)
def test_errors_and_crashes_are_a_replicates_failures_and_replay(script, act, said):
    path = script(RIGHT.format(extra=f"if (min(calibration$time) < 0.02) {act}", first=1))
    results = run_study(study([path], claims=["lower_bound_coverage"], min_replicates=256), isolate=False)
    [check] = results.checks
    assert (results.exit_status, check.failure.message) == (1, said)
    assert 0 < check.failures < check.replicates
    again = replay(results, "mine", "small", check.failure.replicate, isolate=False)
    assert (again.went_wrong, said in "".join(again.lines)) == (True, True)


@needs_r
@pytest.mark.parametrize(("value", "said"), [("1", "returned 1 values, where 20"), ('rep("a", nrow(X))', "character")])
def test_a_bound_of_the_wrong_kind_is_named(script, value, said):
    path = script(f"fit <- function(train, calibration) 0\nlower_bound <- function(fitted, X, confidence) {value}")
    results = run_study(study([path]), isolate=False)
    assert (results.exit_status, said in results.model_dump_json()) == (1, True)


@needs_r
def test_declarations_are_read_and_sourced_files_are_watched(script):
    helper = script("fit <- function(train, calibration) 0", "helper.R")
    text = """# Mine, in a line.
    source("helper.R")
    claims <- list(lower_bound_coverage = list(character()), upper_validity = c("no_censoring", "true_model"))
    needs <- "censoring_times"
    asymptotic <- TRUE"""
    declared = Declarations.of(Plugin.find(script(text), {}).create())
    assert declared.claims == {"lower_bound_coverage": [()], "upper_validity": [("no_censoring", "true_model")]}
    assert (declared.description, declared.needs, declared.asymptotic) == (
        "Mine, in a line.",
        ("censoring_times",),
        True,
    )
    assert Path(helper).resolve() in [Path(path) for path, _ in CodeWatch().newly_loaded().values()]


@needs_r
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("fit <- function( {", r"R says: .*mine.R:1:18"),
        ("library(absent)", "no package called"),
        ("", "no function fit"),
    ],
)
def test_a_script_that_does_not_load_is_bad_input(script, text, said):
    with pytest.raises(InputError, match=said):
        Plugin.find(script(text), {}).create()


@needs_r
def test_a_misspelt_output_is_bad_input(script):
    text = RIGHT.format(extra="NULL", first=1) + "upper_bounds <- lower_bound"
    with pytest.raises(InputError, match="Did you mean upper_bound"):
        run_study(study([script(text)]), isolate=False)


def test_without_r_the_error_says_how_to_install_it(script, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="apt install r-base-core"):
        Plugin.find(script(""), {}).create()
    with pytest.raises(InputError, match="needs no name after the colon"):
        Plugin.find("mine.R:fit", {})


@needs_r
def test_the_starter_and_the_example_with_the_survival_package_hold(tmp_path):
    assert CliRunner().invoke(main, ["init", str(tmp_path), "--language", "R"]).exit_code == 0
    assert 'use = "my_method.R"' in (tmp_path / "study.toml").read_text()
    for path in (tmp_path / "my_method.R", Path(__file__).parents[2] / "simulations" / "plugins" / "survival_cox.R"):
        results = run_study(study([str(path)], [CENSORED], claims=["lower_bound_coverage"]), isolate=False)
        assert by_claim(results)["lower_bound_coverage"].verdict == "holds"
