import io
import re
import shutil
import zipfile
from urllib.parse import urlsplit

import pytest

from kb.graph import saved
from kb.server import console

GRAPH = """
CREATE (dish:Term {name: '料理'}), (rice:Term {name: 'ご飯物'}), (bowl:Term {name: '親子丼'}),
       (new:Term {name: '深川めし'}), (bowl)-[:IS_A]->(rice), (rice)-[:IS_A]->(dish),
       (new)-[:SIMILAR_TO {weight: 0.5, measure: 'dds'}]->(bowl),
       (new)-[:ACQUIRED {score: 0.4}]->(dish)
"""
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(120_000)
        yield page
        browser.close()


def test_the_favourites_are_the_saved_queries():
    with zipfile.ZipFile(io.BytesIO(console.our_files()[console.FAVOURITES])) as favourites:
        for query in saved.library():
            assert favourites.read(f"kb/{query.name}.cypher").decode().endswith(query.text)


def test_browse_keeps_the_password_out_of_logs(base, run):
    result = run("browse", "--no-open")
    assert result.out.startswith(base.graph.address.console)
    assert str(base.store.server.password_file) in result.err
    assert base.graph.address.password not in result.out + result.err


def test_sign_in_follow_the_guide_and_see_the_evidence(base, page):
    base.graph.write(GRAPH)
    answered = []
    page.on("response", lambda response: answered.append(urlsplit(response.url).hostname))
    opened = base.browse()
    page.goto(opened.url)
    page.get_by_test_id("password").fill(opened.password_file.read_text())
    page.get_by_test_id("connect").click()

    page.get_by_text("Take the surest acquisition").click()
    page.get_by_test_id("frameContents").get_by_text("深川めし").first.wait_for()
    page.get_by_text("Draw the evidence").locator("i").click()
    page.locator("g.relationship").first.wait_for(state="attached")

    captions = {re.sub(r"\s", "", text) for text in page.locator("g.node").all_text_contents()}
    assert captions == {"深川めし", "親子丼", "ご飯物", "料理"}
    colours = {
        edge.text_content(): edge.locator("path").first.get_attribute("fill")
        for edge in page.locator("g.relationship").all()
    }
    assert colours == {"IS_A": "#4C8EDA", "ACQUIRED": "#F79767", "SIMILAR_TO": "#A5ABB6"}

    page.get_by_text("Next", exact=True).click()
    page.get_by_text("other, hypernym or text").locator("i").click()
    newest = page.get_by_test_id("frame").first
    newest.get_by_test_id("frameContents").get_by_text("うどん").wait_for()
    page.locator("a", has=page.get_by_text("score", exact=True)).locator("i").click()
    newest.get_by_text("Started streaming").wait_for()
    assert "料理" in newest.get_by_role("table").inner_text()
    assert set(answered) - {None} == {"127.0.0.1"}
