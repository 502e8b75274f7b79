"""Looks at the pages that stats-planted.t has left in the current directory. The arguments are
names that must appear as they are."""
import sys

from browser import HEIGHT, WIDTH, assert_to_scale, check_views, chromium, each, visit


def check_march(browser):
    bottom = "parseFloat(getComputedStyle(it).bottom)"
    days = [0] * 28  # from the 3rd to the 30th
    days[0], days[1], days[9], days[27] = 40, 32, 160, 8

    visit(browser, "march")
    assert each(browser, "#verdict b", "it.innerText") == ["92.0", "0.62", "36.0", "56.0"]
    assert each(browser, "#by-user tbody th", "it.innerText") == ["daemon", "nobody", "bin"]
    assert each(browser, "#worst tbody th", "it.innerText") == ["13", "12", "11", "14"]
    assert_to_scale(each(browser, "#by-user .bar i", WIDTH), [64, 8, 20, 16, 4])
    assert_to_scale(each(browser, "#waste .bar i", WIDTH), [8, 20, 84])
    assert_to_scale(each(browser, "#coverage .bar i", WIDTH), [270, 60, 30, 40])
    assert_to_scale(each(browser, "#trend .stack", HEIGHT), days)
    assert_to_scale(each(browser, "#trend .column:nth-child(10) i", HEIGHT), [96, 48, 16])
    assert_to_scale(each(browser, "#efficiency-trend .plot .mean", bottom), [0.6, 0.75, 0.6, 0.5])
    assert_to_scale(each(browser, "#coverage-trend .column:nth-child(11) i", HEIGHT),
                    [40, 30, 60, 22])
    assert each(browser, "#sizes .column span", "it.innerText") == ["4", "8", "16"]
    assert_to_scale(each(browser, "#sizes .plot .mean", bottom), [24 / 40, 28 / 40, 96 / 160])


def check_names(browser, names):
    for page, selector in ("odd", "#by-program .name"), ("odd", "#worst td"), ("list", "td"):
        visit(browser, page)
        assert set(names) <= set(each(browser, selector, "it.textContent")), (page, selector)


def main():
    with chromium() as browser:
        check_views(browser, "march", "empty", "odd", "list", "many")
        check_march(browser)
        check_names(browser, sys.argv[1:])
        visit(browser, "empty")
        assert "No job in this period" in each(browser, "#verdict", "it.innerText")[0]


main()
