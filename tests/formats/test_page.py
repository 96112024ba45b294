"""The HTML page, in headless Chromium."""

import shutil
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

TEXT = (
    "他总能化险为夷，令人刮目相看。好久不见！\n她來自巴基斯坦，也總能化險為夷。\n他迫不急待地走了。"
)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, qie, save):
    """Opens the page of some texts offline. No test may cause an error or a request."""
    problems, pages = [], []

    def visit(*texts, options=(), **device):
        qie(
            "annotate",
            save("a.jsonl", [{"text": text} for text in texts]),
            "-o",
            "a.html",
            *options,
        )
        address = Path("a.html").resolve().as_uri()
        pages.append(page := browser.new_page(offline=True, **device))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message))
        page.on("request", lambda request: request.url == address or problems.append(request))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []


def column(page, number):
    return page.locator(f"tbody tr:not([hidden]) > :nth-child({number})").all_text_contents()


def test_pointing_shows_the_form_the_gloss_and_the_scores(visit, nlp):
    page = visit(*TEXT.splitlines())
    doc = nlp(TEXT)
    card, span = page.locator("#card"), doc.spans["qie"][0]
    expect(card).to_be_hidden()
    page.locator("mark").first.hover()
    expect(card.locator(".gloss")).to_have_text(span._.gloss)
    expect(card.locator(".note")).to_contain_text("2 times")
    variation = card.locator(".score").first
    expect(variation.locator(".value")).to_have_text(f"{span._.variation:.2f}")
    expect(variation.locator(".rank")).to_have_text(f"{span._.percentiles['variation']:.0f}%")
    expect(variation.locator("svg path")).to_be_visible()
    page.get_by_text("迫不急待").hover()
    expect(card.locator(".form")).to_have_text("迫不及待")
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()
    colors = "marks => marks.map(mark => getComputedStyle(mark).backgroundColor)"
    assert len(set(page.locator("mark").evaluate_all(colors))) == 3


def test_the_keyboard_reaches_every_expression(visit):
    page = visit(*TEXT.splitlines())
    form = page.locator("#card .form")
    page.locator("#labels button").last.focus()
    for key, expected in [("Tab", "化险为夷"), ("Enter", "化險為夷"), ("Shift+Tab", "巴基斯坦")]:
        page.keyboard.press(key)
        expect(form).to_have_text(expected)
    page.keyboard.press("Escape")
    expect(form).to_be_hidden()


def test_the_table_sorts_filters_and_leads_to_the_text(visit):
    page = visit(*TEXT.splitlines())
    assert (column(page, 1)[0], column(page, 3)) == ("化险为夷", ["2", "1", "1", "1", "1"])
    for descending in (True, False):
        page.get_by_role("button", name="variation").click()
        values = [float(value) for value in column(page, 4) if value]
        assert len(values) > 2
        assert values == sorted(values, reverse=descending)
    page.locator("#labels .IDIOM").click()
    assert set(column(page, 1)) == {"好久不见", "巴基斯坦"}
    page.locator("#search").fill("haojiu")
    assert column(page, 1) == ["好久不见"]
    page.get_by_role("button", name="好久不见").click()
    expect(page.locator("mark:focus")).to_have_text("好久不见")
    expect(page.locator("#card")).to_be_visible()


def test_markup_in_the_text_stays_text(visit, save):
    texts = ['</p><img src=x onerror="alert(1)">化险为夷 &amp; $content', "</script><!--<b>\"'"]
    options = ["--expressions", save("e.jsonl", [{"text": texts[1], "label": "IDIOM"}])]
    page = visit(*texts, options=[*options, "--title", "</title><i>$style"])
    assert page.locator("#text p").all_text_contents() == texts
    assert page.title() == "</title><i>$style"
    page.locator("mark").last.hover()
    expect(page.locator("#card .form")).to_have_text(texts[1])
    assert page.locator("img, b, i").count() == 0


def test_it_fits_a_phone(visit):
    size = {"width": 360, "height": 640}
    page = visit(*TEXT.splitlines(), "x" * 200, viewport=size, has_touch=True, is_mobile=True)
    page.locator("mark").first.tap()
    card, mark = page.locator("#card").bounding_box(), page.locator("mark").first.bounding_box()
    assert (card["x"], card["width"]) == (0, 360)
    assert mark["y"] + mark["height"] < card["y"] <= 640.5 - card["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_end_of_a_novel_is_one_click_away(visit):
    page = visit(*["他总能化险为夷，" + "风停了，雨也停了。" * 10] * 2000, "這是畫蛇添足。")
    assert column(page, 3)[0] == "2000"
    page.locator("#expressions").scroll_into_view_if_needed()
    page.get_by_role("button", name="畫蛇添足").click()
    expect(page.locator("mark:focus")).to_be_in_viewport()
    expect(page.locator("#card")).to_be_in_viewport()
