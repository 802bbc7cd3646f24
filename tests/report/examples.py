"""Small results written out by hand, so that each sentence of a report can be checked against its numbers."""

from cpsval.study.records import (
    Band,
    BreakingPoint,
    Check,
    ClaimInfo,
    Incident,
    Measured,
    MethodInfo,
    ScenarioInfo,
    Sharpness,
    Spread,
    Sweep,
)
from cpsval.study.results import Results

TWO_SIDED = ("calibration",)


def rate(method="good", scenario="easy", claim="lower_validity", *, gap=0.001, expected="holds", **fields):
    """A rate check whose largest error is `gap`, at level 0.5, with an interval of ± 0.002."""
    estimate = abs(gap) if claim in TWO_SIDED else gap
    errors = [0.0, gap, 0.0]
    band = Band(
        worst=1,
        levels=[0.1, 0.5, 0.9],
        estimate=errors,
        low=[error - 0.002 for error in errors],
        high=[error + 0.002 for error in errors],
        group=fields.pop("group", None),
    )
    usual = {
        "verdict": "violated" if estimate > 0.005 else "holds",
        "estimate": estimate,
        "interval": (estimate - 0.002, estimate + 0.002),
        "replicates": 4096,
        "failures": 0,
        "kind": "finite_sample",
        "tolerance": 0.005,
        "why": "Because.",
        "band": band,
    }
    return Check(method=method, scenario=scenario, claim=claim, expected=expected, **usual | fields)


def sample(method="good", scenario="easy", claim="monotone_curves", *, counterexample=None, **fields):
    """An every-sample check."""
    usual = {
        "verdict": "violated" if counterexample else "holds",
        "estimate": float(bool(counterexample)),
        "counterexample": counterexample and Incident(replicate=3, message=counterexample, data={"time": [1.5, "inf"]}),
    }
    empty = dict.fromkeys(("interval", "tolerance", "band"))
    return rate(method, scenario, claim, kind="every_sample", **empty, **usual | fields)


def raising(message, method="good", scenario="easy", **fields):
    failure = Incident(replicate=7, message=message)
    return rate(method, scenario, verdict="inconclusive", failures=2, failure=failure, **fields)


def lacking(claim, **fields):
    usual = {"verdict": "not_applicable", "expected": None, "note": "The method has no survival.", "estimate": None}
    return sample(claim=claim, **usual | fields)


def sharpness(method="good", scenario="easy", *, versus=None, **means):
    coverage = means.get("coverage")
    return Sharpness(
        method=method,
        scenario=scenario,
        replicates=256,
        measures={key: Measured(mean=mean, error=0.002) for key, mean in means.items()},
        versus_baseline={key: Measured(mean=mean, error=0.001) for key, mean in (versus or {}).items()},
        coverage_spread=coverage and Spread(p05=coverage - 0.02, p50=coverage, p95=coverage + 0.01, exact=False),
        seconds_per_replicate=0.00123,
    )


def results(*checks, methods=(), sharpness=(), **fields):
    """Methods, scenarios and claims are those that the checks name. A method called "control…" is a control."""
    rows = [*checks, *sharpness]
    described = {
        name: MethodInfo(name=name, description="", control=name.startswith("control")) for name in _all(rows, "method")
    }
    usual = {"name": "example", "description": "An example.", "complete": True, "study": {}}
    return Results(
        seed=5,
        provenance={"cpsval": "0.1.0"},
        false_alarm_budget=0.001,
        claims=[
            ClaimInfo(name=name, title=f"Title of {name}", statement="P(p ≤ α) ≤ α.", two_sided=name in TWO_SIDED)
            for name in _all(checks, "claim")
        ],
        methods=list((described | {method.name: method for method in methods}).values()),
        scenarios=[
            ScenarioInfo(
                name=name,
                description=f"Description of {name}.",
                facts=["no_censoring"],
                censored=Measured(mean=0.0, error=0.0),
                n_calibration=100,
                n_test=10,
            )
            for name in _all(rows, "scenario")
        ],
        checks=list(checks),
        sharpness=list(sharpness),
        **usual | fields,
    )


def _all(rows, field):
    return dict.fromkeys(getattr(row, field) for row in rows)


def everything(name="good"):
    """Results that use every section of the report. `name` stands wherever a user can choose the words."""
    taus = [f"{name}@{tau}" for tau in (0, 0.5)]
    sweep = Sweep(
        name=name,
        over="scenario",
        parameter=name,
        values=[0, 0.5],
        members=taus,
        breaking_points=[BreakingPoint(method=name, bound="lower", value=0.1, earliest=0.08, latest=0.12)],
    )
    over_methods = Sweep(name="bins", over="method", parameter="n_bins", values=[name, 3], members=["bins@a", "bins@3"])
    return results(
        rate(name, name),
        rate(name, name, "calibration", gap=-0.2, expected=None, group=name, why=name),
        sample(name, name, counterexample=name),
        sample(name, name, "exact_validity", note="All samples."),
        lacking("monotone_bounds", method=name, scenario=name),
        raising(name, name, "easy"),
        rate(name, taus[0]),
        rate(name, taus[1], gap=0.1, expected="violated", why=name),
        rate("bins@a", name),
        rate("bins@3", name),
        rate("control", name, gap=0.03, expected="violated"),
        methods=[
            MethodInfo(name=name, description=name, needs=["needs the true censoring law"]),
            MethodInfo(name="broken", description="", contract=[name]),
        ],
        sharpness=[
            sharpness(name, taus[0], coverage=0.9, bound_ratio=0.8),
            sharpness(name, taus[1], coverage=0.85, bound_ratio=1.2),
            sharpness("bins@3", name, bound_ratio=0.5, versus={"bound_ratio": -0.25}),
        ],
        sweeps=[sweep, over_methods],
        baseline=name,
        name=name,
        description=name,
    )
