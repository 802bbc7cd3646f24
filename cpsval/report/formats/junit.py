"""`junit.xml`: a suite a method, and a case a check. Some case fails exactly when the exit status is not 0."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cpsval.report.formats.escaping import printable
from cpsval.study.explain import explain
from cpsval.study.records import Check
from cpsval.study.results import Results

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render_junit(results: Results) -> str:
    cases = defaultdict(list)
    cases["cpsval"].append(_case("the run is complete", None if results.complete else "failure", "It was cut short."))
    for method in results.methods:
        if method.vacuous:
            cases[method.name].append(_case("says something", "failure", "\n".join(method.vacuous)))
        if method.contract:
            cases[method.name].append(_case("contract", "failure", "\n".join(method.contract)))
    return junit_of(results.name, results.checks, results.exit_status, cases)


def junit_of(title: str, checks: list[Check], exit_status: int, others: dict[str, list[Element]]) -> str:
    """`others` holds the cases that are no checks, by suite."""
    cases = defaultdict(list, others)
    # What cannot fail the run is skipped: a check that only describes, and any in an audit that passes.
    unmet = "failure" if exit_status else "skipped"
    tags = {"met": None, None: "skipped", "failed": unmet, "undecided": unmet}
    for check in checks:
        cases[check.method].append(_case(f"{check.claim} in {check.scenario}", tags[check.outcome], explain(check)))
    root = Element("testsuites", name=title)
    for name, members in cases.items():
        SubElement(root, "testsuite", name=name).extend(members)
        for case in members:
            case.set("classname", name)
    for element in (root, *root):
        element.attrib |= {key: str(len(element.findall(f".//{tag}"))) for key, tag in _COUNTED.items()}
    del root.attrib["skipped"]  # Jenkins' schema has none here
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{printable(tostring(root, encoding="unicode"))}\n'


def _case(name: str, tag: str | None, message: str) -> Element:
    case = Element("testcase", name=name)
    if tag:
        detail = SubElement(case, tag, message=message.partition("\n")[0])
        detail.text = message if tag == "failure" else None
    return case
