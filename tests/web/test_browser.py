"""The whole job in Chromium. The `page` fixture checks that nothing is logged and no request leaves the app."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from viewpoints import charts
from viewpoints.display.palette import VIEWPOINTS
from viewpoints.synthetic import Debate
from web.visiting import AWKWARD, awkward_debate, settle


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def upload(page, name, *files):
    page.goto("/upload")
    page.get_by_label("Files").first.set_input_files(files)
    page.get_by_label("Name of the topic").fill(name)
    press(page, "Load and analyse")


@pytest.mark.parametrize("awkward", [False, True], ids=["plain", "markup, emoji and right-to-left text"])
def test_from_upload_to_download(page, archive, name, tmp_path, awkward):
    rows = awkward_debate() if awkward else Debate(rows=3000, days=2).frame()
    name += f" {AWKWARD}" if awkward else ""
    rows[:1500].to_csv(tmp_path / "first.csv", index=False)
    rows[1500:].to_csv(tmp_path / "second.csv.gz", index=False)

    upload(page, name, tmp_path / "first.csv", tmp_path / "second.csv.gz")
    page.wait_for_url(re.compile("/jobs/"))
    page.reload()
    expect(page.get_by_text("1,500 records")).to_have_count(2)
    expect(page.locator("main h3")).to_have_text(["first.csv", "second.csv.gz"])
    follow(page, "Open the topic")
    found = archive[name].discovery()
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator(".verdict h2")).to_have_text("A polarized debate with two sides")
    expect(page.locator(".card").first.locator(".ranked bdi").first).to_have_text(found.leaders(1)["name"][0])

    leader = found.leaders(2).iloc[0]
    page.get_by_label("Find an account").fill(leader["name"].upper())
    page.keyboard.press("Enter")
    expect(page.locator(".map h3")).to_have_text(leader["name"])
    expect(page.locator(".map .details")).to_contain_text(f"Endorsed by {leader['endorsers']} users")

    page.get_by_text("Rename").first.click()
    page.get_by_label("Name of viewpoint 1").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".card h3 bdi").first).to_have_text(name)

    first = found.terms(1)["term"][0]
    page.locator(".card .terms a").first.click()
    second = found.terms(1, first)["term"][0]
    expect(page.locator(".usage .tint-1 [data-terms] bdi")).to_have_text(list(found.terms(2, first)["term"][:6]))
    page.locator(".drill tbody a").first.click()
    expect(page.locator(".trail li bdi")).to_have_text([name, first, second])
    posts = found.posts(1, second, within=[first], limit=15)
    expect(page.locator("#posts .post > p")).to_have_text(list(posts["text"]))
    expect(page.locator("#posts .author")).to_have_text(list(posts["name"]))
    assert {mark.lower() for mark in page.locator("mark").all_inner_texts()} >= {first, second}
    assert page.locator("#injected, main img").count() == 0

    page.go_back()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#posts .post > p")).to_have_text(list(found.posts(1, first, limit=15, offset=15)["text"]))

    follow(page, "Timeline")
    expect(page.locator(".plot").first).to_contain_text(f"1 · {name[:12]}")
    page.locator(".plot .mark-rect path").first.hover()
    expect(page.locator(".tooltip")).to_contain_text(name)
    follow(page, "Subtopics")
    expect(page.locator(".plot")).to_contain_text("constructor" if awkward else "puffin")

    follow(page, "Downloads")
    with page.expect_download() as download:
        press(page, "Users as CSV")
    assert set(pd.read_csv(download.value.path())["name"]) == set(found.users["name"])
    follow(page, "Back to the topic")
    with page.expect_download() as download:
        press(page, "Make the report")
    download.value.save_as(tmp_path / "report.html")

    follow(page, "Console")
    follow(page, "Which posts were endorsed most?")
    page.get_by_role("combobox", name="$topic").select_option(name)
    page.get_by_role("textbox", name="$limit").fill("3")
    press(page, "Run")
    expect(page.locator(".results tbody tr")).to_have_count(3)
    with page.expect_download() as download:
        press(page, "Download CSV")
    expect(page.locator(".results td:last-child")).to_have_text(list(pd.read_csv(download.value.path())["text"]))

    requests = []
    page.on("request", lambda request: request.url.startswith("data:") or requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    settle(page)
    expect(page.locator("h1")).to_have_text(name)
    assert page.locator(".plot svg").count() >= 4
    assert page.locator("#injected, main img").count() == 0
    assert requests == [page.url]

    page.goto(f"/topics/{found.topic.id}/settings")
    follow(page, "Delete this topic…")
    assert name in archive
    press(page, "Delete for good")
    expect(page.locator("h1")).to_have_text("Topics")
    assert name not in archive


def test_choosing_columns_and_the_order_of_dates(page, archive, name, tmp_path):
    file = tmp_path / "odd.csv"
    file.write_text("wer,was,wen,wann\nana,tolls are high,,01/02/2024\nbo,tolls are high,ana,03/02/2024\n")
    upload(page, name, file)
    expect(page.locator("h1")).to_have_text("Which column is which?")
    for role, column in {"user": "wer", "text": "was", "target": "wen", "time": "wann"}.items():
        page.locator(f"[name=column-{role}]").select_option(column)
    press(page, "Load and analyse")
    page.get_by_label("The day comes first").check()
    press(page, "Load and analyse")
    follow(page, "Open the topic")
    info = archive[name].info
    assert (info.posts, info.endorsements, f"{info.last:%d %B}") == (1, 1, "03 February")
    expect(page.locator(".verdict h2")).to_have_text("Too little to go on")


def test_a_click_on_the_conductance_plot_chooses_k(page, skerrow):
    page.goto(f"/topics/{skerrow.id}")
    settle(page)
    page.locator('.plot [aria-roledescription=circle][aria-label*="(k): 3"]').first.click(force=True)
    expect(page.locator(".verdict h2")).to_have_text("Split into three groups, as asked")
    settle(page)
    for card in range(3):
        expect(page.locator(".card").nth(card)).to_have_css("--tint", VIEWPOINTS[card])
    press(page, "What fits best")
    expect(page.locator(".verdict h2")).to_have_text("A polarized debate with two sides")


def test_terms_can_be_combined_by_keyboard(page, skerrow):
    page.goto(f"/topics/{skerrow.id}/viewpoints/2")
    terms = list(skerrow.discovery().terms(2)["term"][:2])
    page.get_by_role("button", name="Go deeper").focus()
    for key in ("Tab", "Space", "Tab", "Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".trail [aria-current]")).to_have_text(" or ".join(terms))


def test_every_page_fits_a_phone(page, skerrow):
    page.set_viewport_size({"width": 360, "height": 700})
    within = ["", "/viewpoints/1?about=toll", "/subtopics", "/timeline", "/estimate", "/discoveries", "/downloads"]
    across = ["/", "/upload", "/survey", "/alerts", "/console", f"/compare?first={skerrow.id}&second={skerrow.id}"]
    for address in [*(f"/topics/{skerrow.id}{part}" for part in within), *across]:
        page.goto(address)
        settle(page)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_a_saved_chart_draws_every_panel(page, evaluated, tmp_path):
    figure = charts.evaluation(replace(evaluated, predictions=evaluated.predictions.query("moments == 10")))
    figure.save(tmp_path / "chart.html")
    page.goto((tmp_path / "chart.html").as_uri())
    settle(page)
    assert page.locator(".plot:has(.role-mark path)").count() == len(figure.panels) == 7
