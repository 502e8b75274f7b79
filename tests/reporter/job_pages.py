"""Looks at the pages that report.t has left in the current directory. The argument is text that
must appear as it is."""
import sys

from browser import HEIGHT, WIDTH, assert_to_scale, check_views, chromium, each, visit

TEXT = "it.textContent"


def check_two(browser):
    """The ranks of the sample work 6 and 4 of 8 s."""
    visit(browser, "two")
    assert each(browser, "body > section", "it.id || it.className") == [
        "budget", "verdict", "positions", "ranks", "sites", "matrix", "sizes", "time"]
    assert_to_scale(each(browser, "#budget .bar i", WIDTH), [5.5, 0.5, 10])
    assert each(browser, "#figures b", TEXT) == ["0.62", "0.83", "0.75", "37.5%"]
    assert_to_scale(each(browser, ".ranks .stack i", HEIGHT), [2, 6, 4, 4])
    assert_to_scale(each(browser, ".sites .bar i", WIDTH), [5, 1])
    assert each(browser, ".matrix p", TEXT) == ["This profile has no matrix."]


def check_grid(browser):
    """As programs/grid.c has it."""
    visit(browser, "grid")
    squares = each(browser, ".matrix rect", f"[it.y.baseVal.value, it.x.baseVal.value, {TEXT}]")
    assert len(squares) == 18
    assert [2, 1, "rank 2 to rank 1: 40000 B in 10"] in squares
    assert [2, 0, "rank 2 to rank 0: 2000 B in 10"] in squares
    assert_to_scale(each(browser, ".sizes .stack", HEIGHT), [60, 60, 60])


def check_large(browser):
    """As large_profile.py has it."""
    visit(browser, "large")
    assert each(browser, "#verdict h2", TEXT) == ["Slow node 39.5% of core time"]
    assert each(browser, "#verdict", "it.getBoundingClientRect().bottom")[0] < 600
    assert each(browser, "body", "it.querySelectorAll('*').length")[0] < 3000
    spreads = each(browser, ".ranks .column > .range", HEIGHT)
    assert_to_scale(spreads, [400 if column == 15375 // 782 else 10 for column in range(128)])
    assert each(browser, ".ranks tbody th", TEXT)[0] == "cn123"
    assert_to_scale(each(browser, ".sites tbody tr:first-child .bar i", WIDTH), [8, 1])
    assert "left their node: 25.0%" in each(browser, ".matrix p", TEXT)[0]
    assert len(each(browser, ".time .stack", HEIGHT)) == 63


def check_options(browser):
    """The sample's stacks have 3 s in heavy and 1 s in light, and 2 s beneath MPI_Recv."""
    visit(browser, "options")
    names = each(browser, ".flames div", TEXT)
    assert names == ["app", "main", "MPI_Recv", "heavy", "light", "progress"]
    assert_to_scale(each(browser, ".flames div", WIDTH), [6, 6, 2, 3, 1, 2])
    lefts = each(browser, ".flames div", "it.offsetLeft")
    assert_to_scale(lefts, [0, 0, 0, 2, 5, 0])
    assert_to_scale(each(browser, ".flames div", "it.offsetTop"), [0, 1, 2, 2, 2, 3])
    assert each(browser, ".flames .called", TEXT) == ["MPI_Recv", "progress"]
    assert each(browser, ".hot h3", TEXT) == ["Inside MPI_Recv: 2.00 s"]
    assert each(browser, ".late .cause", TEXT) == ["1.50 s"]


with chromium() as browser:
    check_views(browser, "two", "grid", "large", "odd", "options")
    check_two(browser)
    check_grid(browser)
    check_large(browser)
    check_options(browser)
    visit(browser, "odd")
    for selector in "#runs td.name", "#verdict p", ".sites .place", "pre":
        assert sys.argv[1] in "".join(each(browser, selector, TEXT)), selector
