"""Usage: comparisons.py BROWSER

Works with the pages of `diff` and `scaling` that pages.t has left in the current directory."""
import math
import re
import sys

from browser import (BOTTOM, HEIGHT, WIDTH, assert_shows, assert_to_scale, check_layout, read_json,
                     start)
from controls import HANDS, assert_rows_show, check_sorting, read_chart, rows_of


def check_diff(browser, hand):
    browser.visit("diff")
    diff = read_json("diff")
    assert_shows(browser.text("#figures h2").split(": ")[1], diff["speedup"])
    assert_rows_show(rows_of(browser, "#figures table")[:4], [
        [..., diff["a"][key], diff["b"][key]]
        for key in ("ranks", "elapsed_seconds", "work_seconds", "core_seconds")])
    for table in "functions", "sites":
        assert_rows_show(rows_of(browser, f"#{table} table"), [
            [row["name"], row["change_seconds"], row["a"]["seconds"], row["b"]["seconds"],
             row["a"]["count"], row["b"]["count"]] for row in diff[table]])
    assert_to_scale(browser.each("#sites .bar i", WIDTH),
                    [row[side]["seconds"] for row in diff["sites"] for side in "ab"])
    stacked = f"[...it.children].reduce((sum, it) => sum + {HEIGHT}, 0)"
    assert_to_scale(browser.each("#budget .column", stacked),
                    [diff[side]["core_seconds"] for side in "ab"])
    [text] = read_chart(browser, hand, "#budget .chart", [1])
    assert_shows(re.match("B has (.*?) of core time", text)[1], diff["b"]["core_seconds"])
    check_sorting(browser, hand, "#sites table", "Time B",
                  [row["b"]["seconds"] for row in diff["sites"]])


def check_scaling(browser, hand):
    browser.visit("scaling")
    jobs = read_json("scaling")["jobs"]
    assert any(text.startswith("Recommended: ") for text in browser.each("#verdict p"))
    assert_rows_show(rows_of(browser, "#jobs table"), [
        [job[key] for key in ("id", "ranks", "cpus", "elapsed_seconds", "speedup",
                              "scaling_efficiency", "core_hours")] for job in jobs])
    for chart, values in ("speedup", [math.log(job["speedup"]) for job in jobs]), (
            "efficiency", [job["scaling_efficiency"] for job in jobs]), (
            "time", [job["elapsed_seconds"] for job in jobs]):
        assert_to_scale(browser.each(f"#{chart} .dot", BOTTOM), values)
    lefts = browser.each("#speedup .dot", "it.offsetLeft")
    assert_to_scale([left - lefts[0] for left in lefts], [math.log(job["cpus"]) for job in jobs])
    assert sorted(browser.each("#speedup .labels span")) == ["1", "2", "6", "CPUs"]
    for job, text in zip(jobs, read_chart(browser, hand, "#speedup .chart", range(len(jobs)))):
        assert_shows(re.search("speed-up (.*),", text)[1], job["speedup"])
    check_sorting(browser, hand, "#jobs table", "Speed-up", [job["speedup"] for job in jobs])


with start(sys.argv[1]) as browser:
    for hand in HANDS:
        check_diff(browser, hand)
        check_scaling(browser, hand)
    check_layout(browser, "diff", "scaling")
