"""What a traced call does about messages, by the names of its arguments. See trace/messages.h."""

import re
from typing import Dict, List, NamedTuple

from call_table import Function
from hooks import NOTHING, POLLING

# These are outside the time that is measured, or do not return.
UNTRACED = ("init", "session", "finalize", "abort")
# With any bytes, no rank can leave these before the last has come.
MEETING = re.compile("MPI_(Allreduce|Allgather|Alltoall)")


class TraceHooks(NamedTuple):
    """Pieces of C for templates/traced.in. The arguments are a0, a1 and so on."""

    trace_before: str = NOTHING
    trace_after: str = NOTHING  # a call that has succeeded
    trace_failed: str = NOTHING
    is_poll: str = "false"


def trace_hooks_of(function: Function) -> TraceHooks:
    named = {name: f"a{position}" for position, name in enumerate(function.arguments)}
    if "comm" in named and {"dest", "source"} & set(named):
        hooks = TraceHooks() if "partitions" in named else envelope_hooks(function, named)
    elif re.fullmatch("MPI_(Wait|Test)(all|any|some)?", function.name):
        hooks = completion_hooks(named)
    else:
        hooks = other_hooks(function, named)
    return hooks._replace(is_poll="true" if POLLING.fullmatch(function.name) else "false")


def envelope_hooks(function: Function, named: Dict[str, str]) -> TraceHooks:
    def envelope(rank: str, tag: str) -> str:
        return f"ENVELOPE({named['comm']}, {named[rank]}, {named.get(tag, named.get('tag'))})"

    if function.template == "persistent":
        rank, is_send = ("dest", "true") if "dest" in named else ("source", "false")
        return TraceHooks(
            trace_after=f"messages_prepare({envelope(rank, 'tag')}, {is_send}, {named['request']})")
    after: List[str] = []
    if "dest" in named:
        after.append(f"messages_send(&traced, {envelope('dest', 'stag')})")
    if "source" not in named:
        return TraceHooks(trace_after=after[0])
    source = envelope("source", "rtag")
    if "request" in named:
        after.append(f"messages_post(&traced, {source}, {named['request']})")
        return TraceHooks(trace_after="; ".join(after))
    status = named["status"]
    before = f"any_status spare; {status} = messages_status({status}, spare)"
    if function.name.lower().endswith("probe"):
        found = f"messages_find(&traced, {source}, {status}, {named.get('message', '0')})"
        flag = f"if (*(int *){named['flag']}) " if "flag" in named else ""
        return TraceHooks(before, flag + found)
    after.append(f"messages_receive(&traced, {source}, {status})")
    # A message that was too long has been received all the same.
    return TraceHooks(before, "; ".join(after), "channels_lose_count()")


def watching(count: str, handles: str, after: str, statuses: str = "") -> TraceHooks:
    watch = f"messages_watch(&traced, {count}, {handles}, "
    return TraceHooks(
        f"{statuses} = {watch}true, {statuses})" if statuses else f"{watch}false, 0)",
        after,
        "messages_fail(&traced)",
    )


def completion_hooks(named: Dict[str, str]) -> TraceHooks:
    count = f"(int){named['count']}" if "count" in named else "1"
    handles = next(named[name] for name in ("awaited", "requests", "request") if name in named)
    statuses = named["statuses" if "statuses" in named else "status"]
    done = f"*(int *){named['done']}" if "done" in named else "1" if "index" in named else count
    if "flag" in named:
        done = f"*(int *){named['flag']} ? {done} : 0"
    indices = named.get("indices", named.get("index", "0"))
    return watching(
        count, handles, f"messages_complete(&traced, {done}, {indices}, {statuses})", statuses)


def other_hooks(function: Function, named: Dict[str, str]) -> TraceHooks:
    last = f"a{len(function.arguments) - 1}"
    if function.name in ("MPI_Start", "MPI_Startall"):
        count = f"(int){named['count']}" if "count" in named else "1"
        return watching(count, last, f"messages_start(&traced, {last})")
    if function.template == "release":
        return watching("1", last, "messages_free(&traced)")
    if "message" in named and "request" in named:
        return watching("1", named["message"], f"messages_hand_over(&traced, {last})")
    if "message" in named:
        return watching("1", named["message"], f"messages_complete(&traced, 1, 0, {last})", last)
    if "cancelled" in named:
        return TraceHooks(trace_before=f"if ({last}) messages_cancel({last})")
    if function.name == "MPI_Barrier" or MEETING.fullmatch(function.name):
        has_bytes = "" if function.name == "MPI_Barrier" else "if (this_thread.bytes) "
        return TraceHooks(trace_after=f"{has_bytes}messages_meet(&traced, {named['comm']})")
    return TraceHooks()
