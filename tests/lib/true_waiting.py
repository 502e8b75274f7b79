#!/usr/bin/env python3
"""Compares the waiting in profile.json with what programs/planted.c has recorded in truth.RANK.

It prints each call site's true and reported waiting, and last the largest difference. All are
shares of the ranks' time.
"""
import json
from collections import defaultdict

MIN_WAIT_S = 2e-6  # the manual counts shorter waits as transfer


def read_calls(rank):
    with open(f"truth.{rank}") as file:
        return [(int(meeting), int(line), int(needed), float(start), float(end))
                for meeting, line, needed, start, end in map(str.split, file)]


def true_times(size):
    """Returns the time and the waiting at each line.

    A rank that came after a call's end was not needed.
    """
    calls = [read_calls(rank) for rank in range(size)]
    posts = [{meeting: start for meeting, line, _, start, _ in own if line == 0} for own in calls]
    seconds, waiting = defaultdict(float), defaultdict(float)
    for meeting, line, needed, start, end in (call for own in calls for call in own if call[1]):
        came = [posts[rank][meeting] for rank in range(size) if needed >> rank & 1]
        seconds[line] += end - start
        wait = max([start] + [time for time in came if time <= end]) - start
        waiting[line] += wait if wait >= MIN_WAIT_S else 0
    return seconds, waiting


def main():
    with open("profile.json") as file:
        run = json.load(file)["runs"][0]
    elapsed = sum(rank["elapsed_seconds"] for rank in run["ranks"])
    seconds, waiting = true_times(run["size"])
    errors = [0]
    for line in seconds:
        site, = (site for site in run["sites"] if site["line"] == abs(line))
        # The profile has only the time inside a loop's polls, and not that of the loop itself.
        truth = waiting[line] * (site["seconds"] / seconds[line] if line < 0 else 1)
        reported = site["wait_seconds"]
        errors.append(site["seconds"] if reported is None else abs(reported - truth))
        print(site["name"], f"at line {abs(line)}: {truth / elapsed:.3f}, reported as",
              "unknown" if reported is None else f"{reported / elapsed:.3f}")
    print(f"{max(errors) / elapsed:.4f}")


main()
