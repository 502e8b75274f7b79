"""Usage: past_jobs.py BROWSER NAME...

Works with the pages that stats-planted.t has left in the current directory. The names must appear
as they are."""
import sys

from browser import (BOTTOM, HEIGHT, WIDTH, assert_shows, assert_to_scale, check_layout, read_json,
                     start)
from controls import (HANDS, assert_rows_show, check_sorting, copied_text, is_in_view, read_chart,
                      rows_of)

USERS = "#by-user > table"


def check_march(browser):
    """The jobs have ended on the 3rd, 4th, 12th and 30th."""
    browser.visit("march")
    assert browser.each("body > section", "it.id")[0] == "help"
    assert browser.each("#verdict b") == ["92.0", "0.62 low", "36.0", "56.0"]
    assert [row[0] for row in rows_of(browser, USERS)] == ["daemon", "nobody", "bin"]
    assert browser.each("#worst code") == [f"mpi-profile show {job}" for job in (13, 12, 11, 14)]
    assert_to_scale(browser.each("#by-user .bar i", WIDTH), [64, 8, 20, 16, 4])
    assert_to_scale(browser.each("#waste .bar i", WIDTH), [8, 20, 84])
    assert_to_scale(browser.each("#coverage .bar i", WIDTH), [270, 60, 30, 40])
    assert_to_scale(browser.each("#trend .column i", HEIGHT), [16, 24, 8, 20, 12, 64, 96, 4, 4])
    assert browser.text("#trend h2") == (
        "Waste has risen: 45% of the core-hours before 2025-03-17, and 50% since")
    assert browser.each("#trend .labels span")[0] == "2025-03-30"
    assert_to_scale(browser.each("#efficiency-trend .column i", BOTTOM), [0.6, 0.75, 0.6, 0.5])
    assert_to_scale(browser.each("#coverage-trend .column:nth-of-type(11) i", HEIGHT),
                    [22, 60, 30, 40])
    assert browser.each("#sizes .labels span") == ["16", "8", "4"]
    assert_to_scale(browser.each("#sizes .plot .mean", BOTTOM), [24 / 40, 28 / 40, 96 / 160])
    assert_to_scale(browser.each("#sizes .plot .bubble", BOTTOM), [0.6, 0.5, 0.75, 0.6])


def check_help(browser, hand):
    browser.visit("march")
    assert browser.each("#help p")[1] == (
        'nobody: 2 jobs wasted 44.0 of 80.0 core-hours (55.0%). Of that, 45% was lost while no MPI '
        'program ran. The usual finding is "Outside MPI", in jobs with 64% of the waste.')
    browser.use(hand, "#help a", "nobody")
    assert is_in_view(browser, "tbody:target")
    assert read_chart(browser, hand, ":target .chart", [1]) == [
        "2025-03-04: 28.0 of 40.0 core-hours wasted (70.0%)"]
    assert [row[:2] for row in rows_of(browser, ":target .jobs")] == [
        ["12", "28.0"], ["11", "16.0"]]
    assert copied_text(browser, hand, ":target .command code") == "mpi-profile show 12"
    mail = copied_text(browser, hand, ":target .mail")
    assert mail.startswith("Hello,\n\n") and "\n    mpi-profile show 12\n" in mail
    assert "sbatch --dependency" in " ".join(mail.split())
    browser.use(hand, "#by-program summary")
    assert browser.each("#by-program .command code")[0] == "mpi-profile show 13"


def check_many(browser, hand):
    browser.visit("many")
    groups = read_json("many")["groups"]
    browser.use(hand, "#by-user > .unfold", f"Show all {len(groups)} rows")
    assert_rows_show(rows_of(browser, USERS), [
        [group["name"], group["wasted_core_hours"], ..., ..., group["lost_core_hours"],
         group["efficiency"], group["core_hours"], group["jobs"], group["profiled_share"]]
        for group in groups])
    browser.use(hand, "#by-user > .unfold", "Show fewer rows")
    check_sorting(browser, hand, USERS, "Core-hours", [group["core_hours"] for group in groups])
    browser.type("#by-user > .controls input", "USER17")
    assert [row[0] for row in rows_of(browser, USERS)] == ["user17"]
    # A job of one core loses nothing.
    height = browser.each("#sizes .plot", "it.clientHeight")[0]
    assert browser.each("#sizes .column:nth-of-type(1) .bubble", BOTTOM) == [height]


def check_suspects(browser):
    suspects = [node for node in read_json("nodes")["nodes"] if node["suspect"]]
    assert [node["name"] for node in suspects] == ["c3"]
    for page in "nodes", "june":
        browser.visit(page)
        assert_rows_show(rows_of(browser, "#suspects table"), [
            [node["name"], node["slowdown"], "2025-06-01", node["jobs_since"], node["slow_jobs"]]
            for node in suspects])
    assert browser.each("#help a")[-1] == "Suspect nodes"


def check_history(browser, hand):
    browser.visit("history")
    jobs = read_json("history")["jobs"]
    assert_rows_show(rows_of(browser, "table"), [
        [job["id"], ..., job["input"], job["seconds"], job["usual_seconds"], job["slowdown"]]
        for job in reversed(jobs)])
    assert_to_scale(browser.each(".dot", BOTTOM), [job["seconds"] for job in jobs])
    assert browser.each(".dot", "it.matches('.slower')") == [job["slower"] for job in jobs]
    assert browser.each(".prose")[0].startswith(f"Job {jobs[-1]['id']} took ")
    [text] = read_chart(browser, hand, ".chart", [len(jobs) - 1])
    assert_shows(text.split("slower than the usual ")[1], jobs[-1]["usual_seconds"])
    check_sorting(browser, hand, "table", "Time", [job["seconds"] for job in jobs])


def check_names(browser, names):
    for page, selector in ("odd", "#by-program .name"), ("odd", "#worst td"), ("list", "td"):
        browser.visit(page)
        assert set(names) <= set(browser.each(selector)), (page, selector)


def main():
    with start(sys.argv[1]) as browser:
        check_march(browser)
        check_suspects(browser)
        for hand in HANDS:
            for check in check_help, check_many, check_history:
                check(browser, hand)
        check_names(browser, sys.argv[2:])
        browser.visit("empty")
        assert "No job in this period" in browser.text("#verdict")
        check_layout(browser, "odd", "list", "many", "nodes", "history")


main()
