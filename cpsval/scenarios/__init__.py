"""Populations with a known truth: an event law, a censoring mechanism and base models."""

from cpsval.scenarios.laws import LAWS
from cpsval.scenarios.mechanisms import MECHANISMS
from cpsval.scenarios.models import CENSORING_MODELS, MODELS
from cpsval.scenarios.scenario import Draw, Scenario, build_scenario
from cpsval.scenarios.spec import ScenarioSpec

__all__ = ["CENSORING_MODELS", "LAWS", "MECHANISMS", "MODELS", "Draw", "Scenario", "ScenarioSpec", "build_scenario"]
