"""Chromium and Firefox, for the tests of the pages in the current directory. With
SCREENSHOTS=DIRECTORY, Chromium saves a picture of each view there."""
import base64
import collections
import contextlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-sync", "--disable-background-networking",
                  "--disable-component-update", "--hide-scrollbars"]
FIREFOX_PREFERENCES = {"network.dns.disabled": True, "network.trr.mode": 5,
                       "widget.gtk.overlay-scrollbars.enabled": True}

DESKTOP_PX, PHONE_PX = 1280, 390
TABLET_PX = 1000  # just too wide for rows to become cards
A4_CM = 21.0, 29.7

HEIGHT = "it.getBoundingClientRect().height"
WIDTH = "it.getBoundingClientRect().width"
BOTTOM = "parseFloat(getComputedStyle(it).bottom)"
TEXT = "it.textContent"
# Each element that has text of its own, with its colour and the colour behind it.
COLOURS = """const behind = it => {
        const colour = getComputedStyle(it).backgroundColor;
        return colour.startsWith('rgba') ? behind(it.parentElement) : colour;
    };
    return [...document.querySelectorAll('body :not(script, title)')].filter(it =>
        [...it.childNodes].some(node => node.nodeType == 3 && node.data.trim())).map(it =>
        [getComputedStyle(it).color, behind(it)])"""
# Each text that sticks out of its cell, its label, its section or the window, and each number that
# is broken over two lines. The boxes of a flame graph cut their text on purpose.
CLIPPED = """const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const faults = [];
    for (let node; (node = walker.nextNode());) {
        const parent = node.parentElement, range = document.createRange();
        if (!node.data.trim() || parent.closest('.flames, svg') || !parent.checkVisibility())
            continue;
        range.selectNode(node);
        const text = range.getBoundingClientRect();
        for (const frame of ['td, th, .labels span', 'section', 'html']) {
            const box = parent.closest(frame)?.getBoundingClientRect();
            if (box && (text.left < box.left - 1 || text.right > box.right + 1) &&
                !parent.closest('pre'))
                faults.push(node.data);
        }
        const numbers = parent.matches('td.number') ? node.data.matchAll(/[0-9][0-9.,]+/g) : [];
        for (const number of numbers) {
            range.setStart(node, number.index);
            range.setEnd(node, number.index + number[0].length);
            if (range.getClientRects().length > 1)
                faults.push(node.data);
        }
    }
    return faults"""


class Browser:
    """Drives one page at a time. A selector is one of CSS."""

    def __init__(self, driver):
        self.driver = driver
        self.is_chromium = driver.name != "firefox"

    def set_size(self, width, height=900):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def visit(self, name, width=DESKTOP_PX, scheme="light"):
        """Only Chromium takes a scheme. Firefox has no window as narrow as a phone, but a frame."""
        needs_frame = not self.is_chromium and width != DESKTOP_PX
        if self.is_chromium:
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
                "features": [{"name": "prefers-color-scheme", "value": scheme}]})
            self.set_size(width)
        if needs_frame:
            Path("frame.html").write_text(f'<iframe src="{name}.html" width={width} height=800>')
        self.driver.get(f"file://{os.getcwd()}/{'frame' if needs_frame else name}.html")
        if needs_frame:
            self.driver.switch_to.frame(0)
        assert self.run("return innerWidth") == width

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_until(self, condition):
        WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition())

    def each(self, selector, expression=TEXT):
        """Works a JavaScript expression out for each visible element `it` that matches."""
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        f".filter(it => it.checkVisibility()).map(it => {expression})", selector)

    def text(self, selector):
        [text] = self.each(selector)
        return text

    def find(self, selector, text=None):
        """Returns the first visible element that matches, and has that text if it is given."""
        found = [it for it, own in self.each(selector, f"[it, {TEXT}]") if text in (None, own)]
        assert found, (selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center'})", found[0])
        return found[0]

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=0)

    def point_at(self, element, across, down):
        """Returns actions that start at those shares of the element's width and height."""
        size = element.size
        return self.actions().move_to_element_with_offset(
            element, round((across - 0.5) * size["width"]), round((down - 0.5) * size["height"]))

    def press(self, element, *keys):
        """Reaches the element as with the Tab key, and presses the keys."""
        assert self.run("arguments[0].focus(); return arguments[0].tabIndex >= 0 && "
                        "document.activeElement == arguments[0]", element)
        self.actions().send_keys(*keys).perform()

    def use(self, hand, selector, text=None):
        """Works a button, a link or a summary, by "mouse" or by "keyboard"."""
        element = self.find(selector, text)
        if hand == "mouse":
            self.actions().click(element).perform()
        else:
            self.press(element, webdriver.Keys.ENTER)
        self.settle()

    def type(self, selector, text):
        """Replaces the text in a field."""
        self.press(self.find(selector), "")
        self.actions().key_down(webdriver.Keys.CONTROL).send_keys("a").key_up(
            webdriver.Keys.CONTROL).send_keys(text or webdriver.Keys.BACKSPACE).perform()

    def settle(self):
        """Waits for what the page does after a click, such as drawing what has been opened."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def open_all(self):
        """Opens the first few details of each table, and shows all rows."""
        self.run("for (const it of document.querySelectorAll("
                 "'tbody:nth-of-type(-n+4) > .more details')) it.open = true")
        self.settle()

    def printed_words(self):
        options = PrintOptions()
        options.page_width, options.page_height = A4_CM
        options.shrink_to_fit = False
        pdf = base64.b64decode(self.driver.print_page(options))
        # The page's margins cut off whatever is too wide.
        return subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, check=True,
                              stdout=subprocess.PIPE).stdout.decode().split()


def start_chromium(profile, has_scripts):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in CHROMIUM_FLAGS + [f"--user-data-dir={profile}"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    if not has_scripts:
        options.add_experimental_option(
            "prefs", {"profile.managed_default_content_settings.javascript": 2})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    return webdriver.Chrome(service=service, options=options)


def start_firefox(profile):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    for flag in "-headless", f"--width={DESKTOP_PX}", "--height=1000":
        options.add_argument(flag)
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.firefox.service.Service(
        shutil.which("geckodriver"), log_path=f"{profile}/log", env=dict(os.environ, HOME=profile))
    return webdriver.Firefox(service=service, options=options)


@contextlib.contextmanager
def start(name, has_scripts=True):
    """The name is "chromium" or "firefox". Only Chromium can do without scripts."""
    with tempfile.TemporaryDirectory() as profile:
        with start_firefox(profile) if name == "firefox" else start_chromium(
                profile, has_scripts) as driver:
            yield Browser(driver)


def read_json(name):
    return json.loads(Path(f"{name}.json").read_text())


def luminance(colour):
    red, green, blue = [(int(part) / 255) ** 2.2 for part in re.findall(r"\d+", colour)[:3]]
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def check_contrast(browser, scheme):
    for pair in {tuple(pair) for pair in browser.run(COLOURS)}:
        ink, paper = map(luminance, pair)
        assert (paper > ink) == (scheme == "light"), (scheme, pair)
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5, (scheme, pair)


def check_view(browser, name, scheme, width):
    view = f"{name}-{scheme}-{width}"
    browser.visit(name, width, scheme)
    browser.open_all()
    assert browser.each("html", "it.scrollWidth <= it.clientWidth") == [True], view
    assert browser.run(CLIPPED) == [], (view, browser.run(CLIPPED)[:10])
    assert browser.each("img, link, [src], [href]:not([href^='#'])", "it.outerHTML") == [], view
    assert browser.each("a", "it.hash").count("") == 0 and all(
        browser.each("a", "!!document.getElementById(it.hash.slice(1))")), view
    if not browser.is_chromium:
        return
    check_contrast(browser, scheme)
    # The page's policy would refuse to load anything, or to run a script of another's, and log it.
    log = browser.driver.get_log("browser")
    assert log == [], (view, log)
    if os.environ.get("SCREENSHOTS"):
        browser.set_size(width, browser.each("html", "it.scrollHeight")[0])
        browser.settle()
        browser.driver.save_screenshot(f"{os.environ['SCREENSHOTS']}/{view}.png")


def check_paper(browser, name):
    """Each word of each number in a table, folded away or not, must be on the paper, and whole."""
    browser.visit(name)
    cells = browser.run("""
        return [...document.querySelectorAll('td.number, td.cause, .command code')]
        .filter(it => !it.closest('details:not([open])')).map(it => it.textContent)""")
    missing = collections.Counter(" ".join(cells).split()) - collections.Counter(
        browser.printed_words())
    assert not missing, (name, missing)


def check_layout(browser, *names):
    """Nothing is clipped on a desktop, a phone or A4, and all is readable in light and dark."""
    for name in names:
        check_view(browser, name, "light", DESKTOP_PX)
        check_view(browser, name, "dark" if browser.is_chromium else "light", PHONE_PX)
        check_paper(browser, name)
        if browser.is_chromium:
            check_view(browser, name, "light", TABLET_PX)
        if os.environ.get("SCREENSHOTS") and browser.is_chromium:
            check_view(browser, name, "dark", DESKTOP_PX)


def assert_to_scale(lengths, values):
    assert len(lengths) == len(values) and max(lengths) > 20, lengths
    for length, value in zip(lengths, values):
        assert abs(length - value * max(lengths) / max(values)) <= 1, (lengths, values)


UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "%": 0.01, "B": 1, "KiB": 2 ** 10,
         "MiB": 2 ** 20, "GiB": 2 ** 30, "TiB": 2 ** 40, "": 1}


def assert_shows(text, value):
    """The text is a number with its unit, which must be the value as rounded to its last digit."""
    if value is None:
        assert text in ("unknown", ""), text
        return
    digits, decimals, unit = re.fullmatch(r"~?([-+]?[\d,]+(?:\.(\d+))?) ?(.*)", text).groups()
    error = abs(float(digits.replace(",", "")) - value / UNITS[unit])
    assert error <= 0.51 * 10 ** -len(decimals or ""), (text, value)
