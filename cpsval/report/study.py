"""The report of a study."""

from cpsval.report.environment import render
from cpsval.study.explain import problems
from cpsval.study.results import Results


def render_html(results: Results) -> str:
    return render("study.html", results=results, problems=problems(results, "DIR"))


def render_markdown(results: Results) -> str:
    return render("study.md", results=results, problems=problems(results, "DIR"))
