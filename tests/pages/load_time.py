"""Usage: load_time.py PAGE.html...

For the benchmarks: prints the size of each page, and the time that Chromium takes to open it, sort
its first table and draw the result. That is the median of five rounds."""
import statistics
import sys
import time
from pathlib import Path

from browser import start


def time_to_use(browser, page):
    browser.driver.get("about:blank")
    began = time.monotonic()
    browser.visit(page.stem)
    browser.use("mouse", "thead button")
    browser.settle()
    assert len(browser.each("[aria-sort]")) == 1
    return time.monotonic() - began


with start("chromium") as browser:
    print("\nSize of a page, and the time to open and sort it; targets 5 MB and 2 s")
    for page in map(Path, sys.argv[1:]):
        seconds = statistics.median(time_to_use(browser, page) for _ in range(5))
        print(f"  {page.name:<48}{page.stat().st_size / 1e6:.2f} MB {seconds:6.2f} s", flush=True)
