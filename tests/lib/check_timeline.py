"""Usage: check_timeline.py TIMELINE [whole|ends|last:COUNT]

Holds a timeline against Chrome's Trace Event Format, and prints how many arrows it has. With a
second argument, each rank's receives must be those in got.RANK: all of them; those at both ends; or
that many at the end."""
import collections
import json
import sys
from decimal import Decimal
from pathlib import Path

FIELDS = {"X": {"dur"}, "M": {"args"}, "s": {"id"}, "f": {"id", "bp"}, "b": {"id2"}, "e": {"id2"},
          "i": {"s"}}
METADATA = {"process_name": "name", "thread_name": "name", "process_sort_index": "sort_index"}


def check_fields(event):
    needed = {"name", "cat", "ph", "ts", "pid", "tid"} | FIELDS[event["ph"]]
    assert needed <= set(event) <= needed | {"args"}, event
    assert isinstance(event["pid"], int) and isinstance(event["tid"], int), event
    assert event["ts"] >= 0 and event.get("dur", 0) >= 0, event
    assert event["ph"] != "M" or METADATA[event["name"]] in event["args"], event


def check_nesting(slices):
    ends = []
    for event in sorted(slices, key=lambda each: (each["ts"], -each["dur"])):
        ends = [end for end in ends if end > event["ts"]]
        assert len(ends) == (event["cat"] == "message"), event
        ends.append(event["ts"] + event["dur"])
        assert ends[-1] == min(ends), event


def pairs(events, first, second, key):
    halves = [[event for event in events if event["ph"] == phase] for phase in (first, second)]
    keyed = [{key(event): event for event in half} for half in halves]
    assert list(map(len, keyed)) == list(map(len, halves)) and set(keyed[0]) == set(keyed[1])
    for name, start in keyed[0].items():
        end = keyed[1][name]
        assert start["ts"] <= end["ts"], (start, end)
        assert (start["name"], start["cat"]) == (end["name"], end["cat"])
        yield start, end


def check_arrows(events):
    """Returns the line of got.RANK for each receive that has an arrow, by its thread and time."""
    ends = {(each["tid"], each["ts"]): each for each in events
            if each["ph"] == "X" and each["cat"] == "message"}
    lines = {}
    for start, end in pairs(events, "s", "f", lambda event: event["id"]):
        send, receive = ends.pop((start["tid"], start["ts"])), ends.pop((end["tid"], end["ts"]))
        sent, got = send["args"], receive["args"]
        assert (sent["to"], got["from"]) == (receive["pid"] - 1, send["pid"] - 1), (send, receive)
        assert (sent["tag"], sent["bytes"]) == (got["tag"], got["bytes"]), (send, receive)
        assert got["transfer_us"] == end["ts"] - max(start["ts"], got["posted_us"]) >= 0, receive
        lines[end["tid"], end["ts"]] = f"{got['from']} {sent['tag']} {sent['bytes']}"
    return lines


def check_against_truth(track, lines, mode):
    """A receive without an arrow is None."""
    truth = Path(f"got.{track[0]['pid'] - 1}").read_text().splitlines()
    stretches = [[]]
    for event in track:
        if event["ph"] == "i":
            stretches.append([])
        elif event["name"] == "receive":
            stretches[-1].append(lines.get((event["tid"], event["ts"])))
    if mode == "whole":
        assert stretches == [truth], track[0]
    elif mode == "ends":
        first, last = stretches
        for seen, true in zip(first + last, truth[:len(first)] + truth[-len(last):]):
            assert seen in (true, None), (seen, true)
        assert len(first) + len(last) < len(truth) and None not in first[:100] + last[-100:]
    else:
        count = int(mode[len("last:"):])
        assert stretches[-1][-count:] == truth[-count:], track[0]


trace = json.loads(Path(sys.argv[1]).read_text(), parse_float=Decimal)
assert trace["displayTimeUnit"] in ("ms", "ns")
events = trace["traceEvents"]
tracks = collections.defaultdict(list)
for event in events:
    check_fields(event)
    tracks[event["pid"], event["tid"]].append(event)
list(pairs(events, "b", "e", lambda event: (event["pid"], event["id2"]["local"])))
arrows = check_arrows(events)
for (pid, tid), track in tracks.items():
    check_nesting([event for event in track if event["ph"] == "X"])
    assert any(event["name"] == "thread_name" for event in track)
    if len(sys.argv) > 2 and pid == tid:
        check_against_truth(track, arrows, sys.argv[2])
print(len(arrows))
