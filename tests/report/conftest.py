import shutil
from dataclasses import dataclass
from functools import cache

import pytest
from altair.utils.schemapi import debug_mode
from playwright.sync_api import expect, sync_playwright

import likelier as lk
from likelier.core import Figure, Result, Section

expect.set_options(timeout=30_000)


@dataclass(frozen=True, eq=False, repr=False)
class Fixed(Result):
    section: Section

    def summary(self):
        return self.section


@pytest.fixture(scope="module")
def browser(need):
    program = need(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    """Give a tab of some settings. A new one costs more than most tests, so tests share them."""

    @cache
    def with_settings(**settings):
        return browser.new_page(offline=True, **settings)

    return with_settings


@pytest.fixture
def visit(tab, tmp_path):
    """Open the report of a result or a section. Any request, error or dialog fails the test."""
    paths, faults, watching = [], [], set()
    watchers = {
        "request": lambda asked: asked.url == paths[-1].as_uri() or faults.append(asked.url),
        "console": lambda line: line.type == "error" and faults.append(line.text),
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
    }

    def open_report(result, *, width=1280, color_scheme="light", **settings):
        paths.append(path := tmp_path / f"{len(paths)}.html")
        section = result if isinstance(result, Section) else result.summary()
        for block in section.walk():
            if isinstance(block, Figure):
                with debug_mode(False):  # which would check each part, and then the whole again
                    block.draw().to_dict(validate=True)
        lk.write_report(Fixed(section), path)
        page = tab(**settings)
        page.mouse.move(0, 0)
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media="null", color_scheme=color_scheme)
        for event, watcher in watchers.items():
            page.on(event, watcher)
            watching.add((page, event))
        page.goto(path.as_uri())
        if settings.get("java_script_enabled", True):
            page.wait_for_function("!document.querySelector('figure.chart:not([data-drawn])')")
        return page

    yield open_report
    for page, event in watching:
        page.remove_listener(event, watchers[event])
    assert not faults


@pytest.fixture(scope="session")
def markup():
    return "</script><img src=x onerror=alert(1)>"
