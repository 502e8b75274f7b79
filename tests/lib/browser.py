"""Chromium, for the tests of the pages in the current directory. With SCREENSHOTS=DIRECTORY, it
saves a picture of each view there."""
import contextlib
import os
import re
import shutil
import tempfile

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars"]

HEIGHT = "it.getBoundingClientRect().height"
WIDTH = "it.getBoundingClientRect().width"
COLOURS = """return [...document.querySelectorAll('body *')].filter(element =>
    [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim())).map(element =>
    [getComputedStyle(element).color,
     getComputedStyle(element.closest('section') || document.body).backgroundColor])"""


@contextlib.contextmanager
def chromium():
    with tempfile.TemporaryDirectory() as profile, start(profile) as browser:
        yield browser


def start(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def set_size(browser, width, height):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})


def visit(browser, name, scheme="light", width=1280):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "features": [{"name": "prefers-color-scheme", "value": scheme}]})
    set_size(browser, width, 800)
    browser.get(f"file://{os.getcwd()}/{name}.html")


def each(browser, selector, expression):
    return browser.execute_script(
        f"return [...document.querySelectorAll(arguments[0])].map(it => {expression})", selector)


def luminance(colour):
    red, green, blue = [(int(part) / 255) ** 2.2 for part in re.findall(r"\d+", colour)[:3]]
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def check_view(browser, name, scheme, width):
    view = f"{name}-{scheme}-{width}"
    visit(browser, name, scheme, width)
    if os.environ.get("SCREENSHOTS"):
        set_size(browser, width, each(browser, "html", "it.scrollHeight")[0])
        browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{view}.png")
    # An attempt to load anything would be refused by the page's policy, and logged.
    assert browser.get_log("browser") == [], view
    assert each(browser, "script, img, link, [src], [href]", "it.outerHTML") == [], view
    assert each(browser, "html", "it.scrollWidth") == [width], view
    for pair in {tuple(pair) for pair in browser.execute_script(COLOURS)}:
        ink, paper = map(luminance, pair)
        assert (paper > ink) == (scheme == "light"), (view, pair)
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5, (view, pair)


def check_views(browser, *names):
    for name in names:
        for scheme, width in ("light", 1280), ("dark", 1280), ("light", 375):
            check_view(browser, name, scheme, width)


def assert_to_scale(lengths, values):
    assert len(lengths) == len(values) and max(lengths) > 20, lengths
    for length, value in zip(lengths, values):
        assert abs(length - value * max(lengths) / max(values)) <= 1, (lengths, values)
