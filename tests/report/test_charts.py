from datetime import datetime, timedelta

import altair as alt
import numpy as np
import pytest
from playwright.sync_api import expect

import likelier as lk
from likelier.core import Figure, Section, Table, themed
from likelier.hypotheses import PredictedProbability, Space
from likelier.report import _vega


@pytest.fixture(scope="module")
def forecast():
    hours = np.arange(24 * 14)
    calls = 50 + 20 * np.sin(hours * np.pi / 12) + np.random.default_rng(0).normal(0, 2, len(hours))
    return lk.forecast(calls, horizon=48, seasons=[24])


def line_span(chart):
    """Give where the forecast's line starts, and how wide it is, in pixels."""
    line = chart.locator(".mark-line path").last
    return line.evaluate("path => [path.getBBox().x, path.getBBox().width]")


def test_hovering_near_a_forecast_gives_its_value_and_interval(visit, forecast):
    page = visit(forecast)
    chart = page.locator("figure.chart").first
    chart.scroll_into_view_if_needed()
    plot = chart.locator(".background").first.bounding_box()
    page.mouse.move(plot["x"] + plot["width"] - 1, plot["y"] + 5)
    expect(page.locator("#tooltip")).to_be_visible()
    shown = [float(text) for text in page.locator("#tooltip dd").all_text_contents()[1:]]
    low, high = forecast.interval(0.95)
    assert shown == pytest.approx([forecast.mean[-1], low[-1], high[-1]], rel=1e-3)
    page.mouse.move(0, 0)
    expect(page.locator("#tooltip")).to_be_hidden()


def test_a_forecast_zooms_and_moves_by_keyboard_and_by_wheel(visit, forecast):
    page = visit(forecast)
    chart = page.locator("figure.chart").first
    whole = line_span(chart)
    chart.get_by_role("button", name="Zoom in").press("Enter")
    start, width = line_span(chart)
    assert width > 1.5 * whole[1]
    chart.get_by_role("button", name="Move right").press("Enter")
    assert line_span(chart)[0] < start - 100
    chart.get_by_role("button", name="Reset").press("Enter")
    assert line_span(chart) == pytest.approx(whole)

    plot = chart.locator(".background").first
    plot.dispatch_event("wheel", {"deltaY": -300})
    assert line_span(chart) == pytest.approx(whole), "a bare wheel scrolls the page"
    chart.locator("svg").hover()
    page.keyboard.down("Control")
    page.mouse.wheel(0, -300)
    line = "[...document.querySelector('.canvas').querySelectorAll('.mark-line path')].at(-1)"
    page.wait_for_function(f"{line}.getBBox().width > {1.1 * whole[1]}")


def test_a_chart_follows_the_width_of_the_window(visit, forecast):
    page = visit(forecast)
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function("document.querySelector('.canvas svg').clientWidth < 360")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_markup_in_a_legend_or_a_tooltip_stays_text(visit, markup):
    coins = Space({markup: 0.9, "fair": 0.5}, likelihood=PredictedProbability())
    page = visit(coins.update([True] * 3))
    page.locator(".role-mark.mark-symbol path").nth(3).hover()
    expect(page.locator("#tooltip")).to_contain_text(markup)
    expect(page.locator(".role-legend")).to_contain_text("</script>")
    expect(page.locator("img")).to_have_count(0)


def test_labels_that_javascript_reserves_are_drawn(visit):
    names = {"constructor": 0.9, "__proto__": 0.5, "toString": 0.2}
    page = visit(Space(names, likelihood=PredictedProbability()).update([True]))
    expect(page.locator(".role-legend-label")).to_contain_text(list(names))


def test_a_tap_reads_a_value(visit, forecast):
    page = visit(forecast, width=360, has_touch=True)
    page.locator(".canvas svg").first.tap()
    expect(page.locator("#tooltip")).to_be_in_viewport(ratio=1)


def steps(hours):
    start = datetime(2024, 3, 1)
    rows = [{"hour": (start + timedelta(hours=n)).isoformat(), "calls": n} for n in range(hours)]
    line = alt.Chart(alt.InlineData(rows)).mark_line(interpolate="step-after")
    line = line.encode(x="hour:T", y="calls:Q", tooltip=["calls:Q"])
    return Figure("Calls", lambda: themed(line.interactive(bind_y=False)), lead=hours < 9)


def test_the_right_half_of_a_step_reports_its_own_hour(visit):
    page = visit(Section("Steps", blocks=[steps(5)]))
    plot = page.locator(".overview .background").first.bounding_box()
    page.mouse.move(plot["x"] + plot["width"] * 1.9 / 4, plot["y"] + plot["height"] / 2)
    expect(page.locator("#tooltip dd")).to_have_text("1")
    expect(page.locator("figure")).to_have_count(1)


def test_a_row_leads_to_its_time_in_the_chart_above(visit):
    span = [datetime(2024, 3, 20, 6), datetime(2024, 3, 20, 12)]
    table = Table("Outages", ["from", "to"], [span], spans=("from", "to"))
    page = visit(Section("Log", blocks=[steps(24 * 60), table]), timezone_id="Asia/Tokyo")
    page.get_by_role("button", name="2024-03-20 06:00").click()
    expect(page.locator(".role-axis-label").first).to_contain_text("Wed 20 Mar")
    plot = page.locator(".background").first.bounding_box()
    page.mouse.move(plot["x"] + plot["width"] * 0.505, plot["y"] + plot["height"] / 2)
    expect(page.locator("#tooltip dd")).to_have_text(str(19 * 24 + 9))


def test_long_labels_are_never_cut_until_they_are_alike(visit):
    names = [f"Northern region, emergency dispatch desk {n}" for n in range(3)]
    bars = alt.Chart(alt.InlineData([{"name": name, "calls": 1} for name in names])).mark_bar()
    figure = Figure("Calls", lambda: themed(bars.encode(x="calls:Q", y="name:N")))
    page = visit(Section("Desks", blocks=[figure]), width=390)
    expect(page.locator(".role-axis-label").last.locator("text")).to_have_text(names)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_damaged_copy_of_vega_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setattr(_vega, "user_cache_path", lambda _: tmp_path)
    bundles = iter(["first " * 999, "second"])
    monkeypatch.setattr("vl_convert.javascript_bundle", lambda _: next(bundles))
    assert _vega.chart_runtime() == _vega.chart_runtime()
    (kept,) = tmp_path.iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(whole[:50] + bytes(10) + whole[60:])
    assert _vega.chart_runtime().endswith("second")
    assert _vega.chart_runtime().endswith("second")


def test_a_long_title_under_a_chart_fits_a_phone(visit):
    title = "Change in the rate of class = survived, against sex = female, in percentage points"
    bars = alt.Chart(alt.InlineData([{"change": 1}])).mark_bar()
    figure = Figure("Effect", lambda: themed(bars.encode(x=alt.X("change:Q", title=title))))
    written = visit(Section("Effect", blocks=[figure]), width=390).locator(".role-axis-title text")
    assert " ".join(written.locator("tspan").all_text_contents()) == title
    expect(written).to_be_in_viewport(ratio=1)
