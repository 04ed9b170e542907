import shutil

import pytest
from playwright.sync_api import sync_playwright

TEXT = "Nora Lind met Tom Ash. She thanked his sister. Then she left, and the sister waved."


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def view(browser, save):
    """Opens a page, and afterwards checks that it fetched nothing and raised nothing."""
    trouble, page = [], browser.new_page()
    page.on(
        "request", lambda request: request.url.startswith("file:") or trouble.append(request.url)
    )
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))

    def show(html, width=1100):
        page.set_viewport_size({"width": width, "height": 700})
        page.goto(save("page.html", html).as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def test_selecting_shows_chain_rule_and_confidence(resolver, view):
    page = view(resolver.resolve(TEXT).to_html())
    assert page.text_content(".text") == TEXT
    assert page.locator(".m .m").all_text_contents() == ["his"]
    page.click(".m:text-is('She')")
    assert page.locator(".text .chosen").all_text_contents() == ["Nora Lind", "She", "she"]
    details = page.inner_text(".details")
    assert "Nora Lind" in details and "%" in details and "SubjectPreference" in details


def test_the_keyboard_reaches_everything(resolver, view):
    page = view(resolver.resolve(TEXT).to_html())
    visited = []
    for key in ("Tab", "ArrowRight", "n", "n", "p", "ArrowLeft"):
        page.keyboard.press(key)
        visited += page.locator(".current").all_text_contents()
    assert visited == ["Nora Lind", "She", "she", "She", "Tom Ash"]
    page.focus("nav button:has-text('Nora Lind')")
    page.keyboard.press("Enter")
    assert page.text_content(".current") == "Nora Lind"


def test_a_key_shows_the_errors(resolver, view):
    page = view(
        resolver.resolve("Nora Lind left. She waved at Nell.").to_html(key=[[(0, 9), (29, 33)]])
    )
    assert "1 wrong and 1 missed" in page.inner_text("header")
    page.click(".m:text-is('Nell')")
    assert "Missed link to “Nora Lind”" in page.inner_text(".details")


def test_users_text_stays_text(resolver, view):
    name = 'Ada "><img src=//example.invalid/x onerror=alert(1)></script> {{ 7*7 }} Quill'
    text = f"{name} left. She waved &amp; smiled."
    spans = [(0, len(name)), (len(name) + 7, len(name) + 10)]
    page = view(
        resolver.resolve(text, mentions=spans, hints={"entities": [{"name": name}]}).to_html()
    )
    assert page.text_content(".text") == text
    assert page.locator("img").count() == 0


def test_crossing_mentions_keep_the_text_whole(cli, save, view):
    record = '{"text": "a b c d", "chains": [{"mentions": [{"start": 0, "end": 3}, {"start": 2, "end": 7}]}]}'
    page = view(cli("convert", save("crossing.json", record), "--to", "html").stdout)
    assert page.text_content(".text") == "a b c d"
    assert page.locator(".m").all_text_contents() == ["a b", "b", " c d"]


def test_a_long_text_on_a_phone(resolver, view):
    page = view(resolver.resolve(f"{TEXT}\n\n" * 200 + "x" * 300).to_html(), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator(".m").last.click()
    box = page.locator(".details").bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= 701


def test_the_notebook_display_is_a_working_frame(resolver, view):
    frame = view(
        "<link rel=icon href=data:,>" + resolver.resolve(TEXT)._repr_html_()
    ).frame_locator("iframe")
    frame.locator(".m:text-is('She')").click()
    assert "Nora Lind" in frame.locator(".details").inner_text()
