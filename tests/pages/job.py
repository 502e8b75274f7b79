"""Usage: job.py BROWSER MARKUP

Works with the pages of `show --html` that pages.t has left in the current directory, each beside
its JSON. MARKUP is text that must appear as it is."""
import re
import sys
from pathlib import Path

from selenium.webdriver import Keys

from browser import HEIGHT, WIDTH, assert_shows, assert_to_scale, check_layout, read_json, start
from controls import (HANDS, assert_rows_show, check_sorting, is_in_view, read_chart, rows_of,
                      sort_by)

SITES = ".sites > table"
NODES = ".ranks > table"


def check_two(browser):
    """The ranks of the sample work 6 and 4 of 8 s."""
    browser.visit("two")
    assert browser.each("body > section", "it.className || it.id") == [
        "budget", "verdict", "states", "sites", "ranks", "matrix", "sizes", "time"]
    assert_to_scale(browser.each("#budget .bar i", WIDTH), [5.5, 0.5, 10])
    assert browser.each("#figures b") == ["0.62 low", "0.83", "0.75 low", "37.5%"]
    colours = browser.each("#figures b", "getComputedStyle(it).color")
    assert colours[0] == colours[2] != colours[1]
    assert_to_scale(browser.each(".ranks .column i", HEIGHT), [6, 2, 4, 4])
    assert_to_scale(browser.each(".sites .bar i", WIDTH), [5, 1])
    assert browser.each(".matrix p") == ["This profile has no matrix."]


def check_sites(browser, hand):
    """The run is one of programs/grid.c."""
    browser.visit("grid")
    sites = read_json("grid")["runs"][0]["sites"]
    sites.sort(key=lambda site: site["name"] in ("MPI_Init", "MPI_Finalize"))
    assert len(sites) > 8
    assert_rows_show(rows_of(browser, SITES), [
        [site["name"], ..., site["seconds"], site["wait_seconds"], site["count"], site["bytes"],
         site["spread"]["max_seconds"]] for site in sites])
    check_sorting(browser, hand, SITES, "Bytes", [site["bytes"] for site in sites])
    assert [row[0] for row in sort_by(browser, hand, SITES, "Call")] == sorted(
        (site["name"] for site in sites), key=str.lower)

    site = next(site for site in sites if site["name"] == "MPI_Isend")
    browser.type(".sites input", f" isend GRID.c:{site['line']}")
    assert browser.text(".sites [role=status]") == f"1 of {len(sites)} rows match"
    browser.use(hand, ".sites summary")
    for rank, _, seconds, *_ in site["cells"]:
        [text] = read_chart(browser, hand, ".sites .chart", [rank])
        assert_shows(text.removeprefix(f"rank {rank}: "), seconds)
    assert_to_scale([height for height in browser.each(".sites .column i", HEIGHT) if height],
                    [seconds for _, _, seconds, *_ in site["cells"]])
    source = Path(site["file"]).read_text().replace("\t", "    ").split("\n")
    assert browser.each(".source span") == source[site["line"] - 5:site["line"] + 4]
    assert browser.each(".source .call b") == [str(site["line"])]


def check_ranks(browser, hand):
    browser.visit("grid")
    ranks = read_json("grid")["runs"][0]["ranks"]
    assert_rows_show(rows_of(browser, ".ranks details table"), [
        [f"rank {rank['rank']}", rank["elapsed_seconds"] - rank["mpi_seconds"], rank["mpi_seconds"],
         rank["cpu_seconds"] / rank["elapsed_seconds"], rank["starved_seconds"], rank["threads"],
         rank["peak_memory_bytes"]] for rank in ranks])
    assert_shows(rows_of(browser, NODES)[0][6], sum(rank["peak_memory_bytes"] for rank in ranks))
    browser.use(hand, ".ranks summary")
    assert rows_of(browser, ".ranks details table") == []

    # As large_profile.py has it: rank R is on node R mod 4.
    browser.visit("cyclic")
    assert browser.each(".ranks .labels span")[-4:] == ["cn000", "cn001", "cn002", "cn003"]
    assert read_chart(browser, hand, ".ranks .chart", [25]) == [
        "ranks 1,5 on cn001: mean work 503 s (501 s to 505 s), in MPI 497 s, CPU use 50.0%, "
        "memory 103 MiB"]


def check_matrix_of_grid(browser, hand):
    browser.visit("grid")
    run = read_json("grid")["runs"][0]
    host = run["ranks"][0]["host"]
    assert browser.text(".scale .max") == "40,000 B"
    browser.use(hand, ".matrix .unfold", "Show all 18 rows")
    assert sorted(rows_of(browser, ".matrix table")) == sorted(
        [f"rank {link['from']}", f"rank {link['to']}", "10", f"{link['bytes']:,}"]
        for link in run["matrix"])
    for to, figures in (1, "40,000 B in 10 messages"), (3, "no message"):
        assert select_square(browser, hand, 2, to, 6) == (
            f"rank 2 on {host} to rank {to} on {host}: {figures}")


def select_square(browser, hand, row, column, side):
    if hand == "mouse":
        browser.point_at(browser.find(".matrix svg"), (column + 0.5) / side,
                         (row + 0.5) / side).click().perform()
    else:
        browser.press(browser.find(".square"), *[Keys.ARROW_UP, Keys.ARROW_LEFT] * 7,
                      *[Keys.ARROW_DOWN] * row, *[Keys.ARROW_RIGHT] * column)
    return browser.text(".matrix .readout")


def check_matrix_zoom(browser, hand):
    """Of 200 ranks, rank R sends R + 1 kB to the next, in 1,000 messages."""
    def zoom(title, key):
        if hand == "mouse":
            browser.use(hand, ".matrix button", title)
        else:
            browser.press(browser.find(".square"), key)
        return browser.each(".ends b"), browser.text(".scale .max")

    browser.visit("cyclic")
    assert select_square(browser, hand, 0, 0, 50) == (
        "ranks 0-3 to ranks 0-3: 6,000 B in 3,000 messages")
    assert zoom("Zoom in", "+") == (["rank 0", "rank 99"] * 2, "99,000 B")
    assert zoom("Zoom in", "+") == (["rank 0", "rank 49"] * 2, "49,000 B")
    assert select_square(browser, hand, 6, 7, 50) == (
        "rank 6 on cn002 to rank 7 on cn003: 7,000 B in 1,000 messages")
    assert len(browser.each(".matrix g rect")) == 49
    assert zoom("Zoom out", "-")[0] == ["rank 0", "rank 99"] * 2
    assert zoom("Show all", Keys.ESCAPE) == (["rank 0", "rank 199"] * 2, "594,000 B")


def check_flames(browser, hand):
    """The stacks have 3 s in solve and 1 s in light, and 2 s beneath MPI_Recv."""
    browser.visit("options")
    assert browser.each(".flames div") == [
        "app", "main", "solve in PCG", "MPI_Recv", "light", "progress"]
    assert_to_scale(browser.each(".flames div", WIDTH), [6, 6, 3, 2, 1, 2])
    assert_to_scale(browser.each(".flames div", "it.offsetLeft"), [0, 0, 0, 3, 5, 3])
    assert_to_scale(browser.each(".flames div", "it.offsetTop"), [0, 1, 2, 2, 2, 3])
    assert browser.each(".flames .called") == ["MPI_Recv", "progress"]
    if hand == "mouse":
        browser.use(hand, ".flames div", "MPI_Recv")
    else:
        browser.press(browser.find(".flames"), *[Keys.ARROW_DOWN] * 3, Keys.ARROW_RIGHT, Keys.ENTER)
    assert browser.text(".hot .readout") == "MPI_Recv: 2.00 s, 33.3%"
    assert browser.each(".flames div") == ["app", "main", "MPI_Recv", "progress"]
    assert_to_scale(browser.each(".flames, .flames div", WIDTH), [1] * 5)
    browser.use(hand, ".hot .controls button", "Show all")
    for query, names, share in ("FOAM::pcg", ["solve in PCG"], "50.0"), (
            "r", ["solve in PCG", "MPI_Recv", "progress"], "83.3"):
        browser.type(".hot .controls input", query)
        assert browser.each(".flames .match") == names
        assert f" {share}% " in browser.each(".hot [role=status]")[0]
    assert "Inside MPI_Recv: 2.00 s of CPU time" in browser.each(".hot h3")
    assert browser.each(".inside thead th") == [
        "Function", "Share of MPI_Recv", "CPU time", "Module"]
    assert rows_of(browser, ".inside") == [["progress", "100.0%", "2.00 s", "libmpi.so"]]


def check_late_senders(browser):
    browser.visit("options")
    assert browser.each(".late tbody .cause") == ["1.50 s", "500 ms"]
    assert_to_scale(browser.each(".late .bar i", WIDTH), [3, 1])


def check_timeline(browser, hand):
    """The calls and the messages must be those of the export."""
    def view():
        texts = re.fullmatch("From (.*), for (.*)", browser.each("canvas", "it.ariaLabel")[0])
        return [float(text.split()[0]) * {"s": 1e6, "ms": 1e3, "us": 1, "ns": 1e-3}[text.split()[1]]
                for text in texts.groups()]

    def control(title, key):
        if hand == "mouse":
            browser.use(hand, ".trace button", title)
        else:
            browser.press(browser.find(".timeline"), key)
        return view()

    browser.visit("grid")
    records = read_json("grid-timeline")["traceEvents"]
    calls = [it for it in records if it["cat"] == "call" and it["pid"] == 2]
    assert browser.each(".tracks span") == [f"rank {rank}" for rank in range(6)]
    assert browser.each(".trace .controls span")[0] == "Messages in view: 180"
    start_us, span_us = view()
    call = max(calls, key=lambda it: it["dur"])
    if hand == "mouse":
        across = (call["ts"] + call["dur"] / 2 - start_us) / span_us
        browser.point_at(browser.find("canvas"), across,
                         (20 + 1.5 * 22) / (20 + 6 * 22)).click().perform()
    else:
        browser.press(browser.find(".timeline"), Keys.ARROW_DOWN, Keys.ARROW_DOWN,
                      *[Keys.ARROW_LEFT] * 5, *[Keys.ARROW_RIGHT] * calls.index(call))
    name, where, began, length = re.match(
        r"rank 1 on \S+: (\w+) at (.*?), from (.*?) for (.*? \w+)\.",
        browser.text(".trace .readout")).groups()
    assert [name, where] == [call["name"], call["args"]["where"]]
    assert_shows(began, call["ts"] / 1e6)
    assert_shows(length, call["dur"] / 1e6)

    first = [it["name"] for it in calls].index("MPI_Sendrecv")
    steps = first - calls.index(call)
    browser.press(browser.find(".timeline"),
                  *[Keys.ARROW_RIGHT if steps > 0 else Keys.ARROW_LEFT] * abs(steps), "x")
    assert {"Sent 100 B to rank 3.", "Received 100 B from rank 5."} == set(
        re.findall(r"(?:Sent|Received) .*?\.", browser.text(".trace .readout")))

    def is_near(times_us, *expected_us):
        return all(abs(a - b) < 0.01 * span_us for a, b in zip(times_us, expected_us))

    picture = browser.each("canvas", "it.toDataURL()")
    assert is_near(control("Zoom in", "+")[1:], span_us / 4)
    assert browser.each("canvas", "it.toDataURL()") != picture
    assert is_near([control("Earlier", Keys.PAGE_UP) for _ in range(6)][-1], start_us)
    assert is_near(control("Later", Keys.PAGE_DOWN), start_us + span_us / 8)
    if hand == "mouse":
        canvas = browser.find("canvas")
        browser.point_at(canvas, 0.75, 0.5).click_and_hold().move_by_offset(
            -canvas.size["width"] // 2, 0).release().perform()
        assert is_near(view(), start_us + span_us / 4)
    assert is_near(control("Zoom out", "-"), start_us, span_us)
    control("Zoom in", "+")
    assert is_near(control("Show all", Keys.ESCAPE), start_us, span_us)


def check_large(browser, hand):
    """As large_profile.py has it."""
    browser.visit("large")
    assert browser.each("#verdict h2")[0] == "Slow node 39.5% of core time"
    assert browser.each("#verdict", "it.getBoundingClientRect().top")[0] < 600
    browser.type(".sites input", "step_208")
    assert len(rows_of(browser, SITES)) == 1
    browser.use(hand, "#verdict a", "MPI_Allreduce (ocean.f90:7 in step_7)")
    assert is_in_view(browser, "tbody:target") and browser.each(":target details[open]") != []
    assert_to_scale(browser.each(":target .bar i", WIDTH), [8, 1])
    browser.use(hand, ".sites .unfold", "Show all 200 rows")
    assert len(rows_of(browser, SITES)) == 200
    browser.use(hand, "#verdict a", "the ranks and nodes")
    assert is_in_view(browser, ".ranks")
    assert_to_scale(browser.each(".ranks .column > .range", HEIGHT),
                    [400 if column == 123 // 7 else 10 for column in range(115)])
    assert rows_of(browser, NODES)[0][:3] == ["cn123", "15375-15499", "900 s"]
    browser.type(".ranks input", "Rank 99999")
    assert [row[0] for row in rows_of(browser, NODES)] == ["cn799"]
    assert "heaviest 256 of 2,400 pairs" in browser.each(".matrix p")[-1]
    assert read_chart(browser, hand, ".time .chart", [2])[0].startswith("from 32.0 s: ")


def check_markup(browser, markup):
    browser.visit("odd")
    browser.open_all()
    for selector in "#runs td.place", "#verdict p", ".sites .place", "pre":
        assert markup in "".join(browser.each(selector)), selector
    browser.visit("odd-options")
    browser.press(browser.find(".timeline"), Keys.ARROW_RIGHT)
    assert browser.text(".trace .readout").count(markup) == 2
    assert markup in browser.each(".flames div", "it.title")[1]
    assert browser.each("img") == []


def check_without_scripts():
    """The figures are there, and what the scripts would fold away is shown."""
    with start("chromium", has_scripts=False) as browser:
        browser.visit("large")
        assert browser.each("button") == []
        assert len(rows_of(browser, SITES)) == 200 and len(rows_of(browser, NODES)) == 800
        assert len(browser.each("#budget td.number")) > 1 and len(browser.each("#figures b")) == 4
        assert len(browser.each(".matrix rect")) > 100
        assert len(browser.each(".ranks .column")) == 115


def main():
    with start(sys.argv[1]) as browser:
        check_two(browser)
        check_late_senders(browser)
        for hand in HANDS:
            for check in (check_sites, check_ranks, check_matrix_of_grid, check_matrix_zoom,
                          check_flames, check_timeline, check_large):
                check(browser, hand)
        check_markup(browser, sys.argv[2])
        check_layout(browser, "grid", "cyclic", "odd", "odd-options", "regions")
    if browser.is_chromium:
        check_without_scripts()


main()
