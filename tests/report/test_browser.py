import shutil

import pytest

from cpsval.report import write_report
from tests.report.examples import everything

AWKWARD = '"><img src=missing.png><script>console.error(1)</script> & {{ 1 }} #top\x00'


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and afterwards holds it to having loaded nothing else and logged nothing."""
    address, events = (tmp_path / "report.html").as_uri(), []
    page = browser.new_page(offline=True)
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)

    def open_report(results):
        write_report(results, tmp_path)
        page.goto(address)
        return page

    yield open_report
    page.close()
    assert events == [address]


def test_every_link_has_one_target_and_a_verdict_opens_its_evidence(visit):
    example = everything()
    page = visit(example)
    ids = page.eval_on_selector_all("[id]", "all => all.map(one => '#' + one.id)")
    links = set(page.eval_on_selector_all("a", "all => all.map(one => one.getAttribute('href'))"))
    assert len(ids) == len(set(ids))
    assert {f"#check-{number + 1}" for number in range(len(example.checks))} <= links <= set(ids)
    card = page.locator("#check-2")
    assert not card.is_visible()
    page.click(".overview a[href='#method-1']")
    page.click(".verdicts a[href='#check-2']")
    card.locator("svg").wait_for(state="visible")
    assert "Excess 0.2000" in card.inner_text()


def test_users_words_stay_text_and_fit_a_phone(visit):
    page = visit(everything(AWKWARD))
    assert page.locator("img, script").count() == 0
    assert page.inner_text("h1") == f"Validity report: {AWKWARD[:-1]}\\x00"
    page.set_viewport_size({"width": 360, "height": 700})
    page.eval_on_selector_all("details", "all => all.forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_reader_can_filter_to_the_failures_or_to_one_method_and_ask_for_code_names(visit):
    page = visit(everything())
    page.eval_on_selector_all("details", "all => all.forEach(one => one.open = true)")
    holds, violated, others = (page.locator(f"#check-{number}") for number in (1, 2, 9))
    page.check("#failures")
    assert (holds.is_visible(), violated.is_visible()) == (False, True)
    page.uncheck("#failures")
    page.select_option("#only", label="bins (bins: " + everything().sweeps[1].values[0] + ")")
    assert (holds.is_visible(), others.is_visible()) == (False, True)
    assert others.locator("h4").inner_text() == "Title of lower_validity"
    page.check("#codes")
    assert others.locator("h4").inner_text() == "Title of lower_validity lower_validity"
