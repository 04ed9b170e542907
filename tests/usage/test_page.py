import shutil

import pytest
from playwright.sync_api import sync_playwright

from cocktail import CocktailError

TEXT = "Nora Lind met Tom Ash. She thanked his sister. Then she left, and the sister waved."


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def long_page(resolver):
    return resolver.resolve(f"{TEXT}\n\n" * 60 + "x" * 300).to_html()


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


def current(page):
    return page.locator(".current").all_text_contents()


def entities(page):
    """Each mention's words, and the name of its entity."""
    marks = page.eval_on_selector_all(
        ".m:not(.loose)", "all => all.map(m => [m.textContent, m.title])"
    )
    return sorted(map(tuple, marks))


def test_selecting_shows_the_reasons_and_jumps_to_the_match(resolver, view):
    result = resolver.resolve(TEXT)
    page = view(result.to_html())
    assert page.text_content(".text") == TEXT
    assert page.locator(".m .m").all_text_contents() == ["his"]
    page.get_by_role("button", name="She", exact=True).click()
    assert page.locator(".text .chosen").all_text_contents() == ["Nora Lind", "She", "she"]
    link, details = result.chains[0].mentions[1].link, page.inner_text(".details")
    assert f"confidence {link.confidence:.0%}" in details and link.heuristics[0] in details
    assert page.text_content("#place") == "2 of 3"
    assert page.text_content(".matched") == "Nora Lind"
    page.locator(".jump").first.click()
    assert current(page) == ["Nora Lind"]


def test_keys_work_at_once_and_escape_clears(resolver, view):
    page = view(resolver.resolve(TEXT).to_html())
    visited = []
    for key in ("ArrowRight", "n", "n", "p", "ArrowLeft", "Escape"):
        page.keyboard.press(key)
        visited += current(page)
    assert visited == ["Nora Lind", "She", "she", "She", "Tom Ash"]
    assert page.locator(".chosen").count() == 0
    page.keyboard.press("/")
    page.keyboard.type("nora")
    assert page.locator("#list b").all_text_contents() == ["Nora Lind"]


@pytest.mark.parametrize("width", [1100, 360])
def test_the_buttons_stay_put_and_so_does_the_reader(long_page, view, width):
    page = view(long_page, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator(".m:text-is('She')").nth(30).click()
    boxes = []
    for _ in range(4):
        boxes.append(page.locator("#next").bounding_box())
        page.evaluate("document.querySelector('.details').scrollTop = 40")
        page.click("#next")
        assert page.evaluate("document.querySelector('.details').scrollTop") == 0
        assert page.inner_text(".details h2") == "Nora Lind"
    assert all(box == boxes[0] for box in boxes)
    place = page.evaluate("scrollY")
    if width < 700:
        page.click("#lists")
    page.click("#list button:has-text('Tom Ash') >> nth=0")
    assert page.evaluate("scrollY") == place > 0
    page.click("#next")
    assert int(page.text_content("#place").split()[0]) > 10
    page.evaluate("scrollTo(0, 1e6)")
    assert page.locator("#next").bounding_box() == boxes[0]


@pytest.mark.parametrize("width", [1100, 360])
def test_saved_corrections_reproduce_the_page(resolver, view, tmp_path, width):
    text = f'{TEXT} Ada Quill sang and bowed.\n\n"Thank you," said Ada.'
    earlier = {"entities": [{"name": "Ada Quill", "aliases": ["Ada"]}]}
    page = view(resolver.resolve(text, hints=earlier).to_html(), width)

    def correct(place, action, entity=None):
        page.click(place)
        page.click(f".actions >> text={action}")
        if entity:
            page.click(f"#list button:has(b:text-is('{entity}'))")

    correct(".m:text-is('She')", "Move", "Ada Quill")
    correct(".m:text-is('his')", "Detach")
    before = entities(page)
    correct(".m:text-is('Ada')", "Detach")
    page.click("#undo")
    assert entities(page) == before
    correct(".m:text-is('the sister')", "Merge", "Nora Lind")
    correct(".m:text-is('Ada')", "Rename")
    page.keyboard.type("Miss Q")
    page.keyboard.press("Enter")
    page.select_option("#among", "quotations")
    correct("#next", "Change speaker", "Tom Ash")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "hints.json")
    result = resolver.resolve(text, hints=tmp_path / "hints.json")
    again = sorted((m.text, chain.name) for chain in result.chains for m in chain.mentions)
    assert again == entities(page)
    assert {("She", "Miss Q"), ("the sister", "Nora Lind")} <= set(again)
    assert result.chains[result.quotations[0].speaker - 1].name == "Tom Ash"


def test_a_key_tells_the_errors_apart(resolver, view):
    text = "Nora Lind left. She waved at Nell. Tom Ash sang, and he bowed."
    spans = {word: (text.index(word), text.index(word) + len(word)) for word in text[:-1].split()}
    nora, he = (0, 9), (53, 55)
    key = [[nora, spans["She"], he], [spans["Tom"], (29, 33)]]
    page = view(resolver.resolve(text).to_html(key=key))
    marks = page.eval_on_selector_all(
        ".m[data-error]", "all => all.map(m => [m.textContent, m.dataset.error])"
    )
    assert marks == [
        ["Nell", "missed-mention"],
        ["Tom Ash", "edge missed-link"],
        ["he", "wrong-link missed-link"],
    ]
    assert "Missed link: 2" in page.inner_text(".legend") and "CoNLL" in page.inner_text(".score")
    page.select_option("#listed", "errors")
    page.click("#list button:has-text('Wrong link')")
    details = page.inner_text(".details")
    assert "the key keeps the two apart" in details and "The key's chain (3)" in details
    with pytest.raises(CocktailError, match="no chains"):
        resolver.resolve(text).to_html(key=[])


def test_several_documents_get_an_index_and_wrapped_text_reflows(call, save, view):
    save("in/a.txt", TEXT)
    save(
        "in/b.txt",
        "Ada Quill walked down the long road that led to the mill,\nand she sang.\n\nEnd.",
    )
    page = view(call("resolve in --to html").out)
    page.click("#index a >> nth=1")
    assert page.locator(".text:visible br").count() == 2
    page.keyboard.press("ArrowRight")
    assert current(page) == ["Ada Quill"]


def test_users_text_stays_text(resolver, view):
    name = 'Ada "><img src=//example.invalid/x onerror=alert(1)></script> {{ 7*7 }} Quill'
    text = f"{name} left. She waved &amp; smiled."
    spans = [(0, len(name)), (len(name) + 7, len(name) + 10)]
    page = view(
        resolver.resolve(text, mentions=spans, hints={"entities": [{"name": name}]}).to_html()
    )
    assert page.text_content(".text") == text
    assert page.locator("img").count() == 0


def test_crossing_mentions_keep_the_text_whole(call, save, view):
    record = '{"text": "a b c d", "chains": [{"mentions": [{"start": 0, "end": 3}, {"start": 2, "end": 7}]}]}'
    save("crossing.json", record)
    page = view(call("convert crossing.json --to html").out)
    assert page.text_content(".text") == "a b c d"
    assert page.locator(".m").all_text_contents() == ["a b", "b", " c d"]


def test_the_notebook_display_is_a_working_frame(resolver, view):
    frame = view(
        "<link rel=icon href=data:,>" + resolver.resolve(TEXT)._repr_html_()
    ).frame_locator("iframe")
    frame.locator(".m:text-is('She')").click()
    assert "Nora Lind" in frame.locator(".details").inner_text()
