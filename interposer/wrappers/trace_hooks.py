"""Chooses the pieces of C by which a traced call records its messages.

The choice depends on a function's traits and the names of its arguments in calls.tbl. The pieces
fill the placeholders in templates/traced.in, and call the functions of interposer/trace/messages.h.
"""

from typing import NamedTuple

from call_table import Function
from hooks import NOTHING, has_peer, request_count, synchronizes_evenly


class TraceHooks(NamedTuple):
    """Statements and expressions of C, in which the call's arguments are a0, a1 and so on."""

    trace_before: str = NOTHING  # runs before the call
    trace_after: str = NOTHING  # runs after a call that has succeeded
    trace_failed: str = NOTHING  # runs after a call that has failed


def trace_hooks_of(function: Function) -> TraceHooks:
    if has_peer(function):
        return TraceHooks() if "partitions" in function.arguments else envelope_hooks(function)
    return (completion_hooks if "completes" in function.traits else other_hooks)(function)


def envelope_hooks(function: Function) -> TraceHooks:
    """Returns the hooks of a call that names a communicator, a peer and a tag."""
    named = function.c_names

    def envelope(rank: str, tag: str) -> str:
        return f"ENVELOPE({named['comm']}, {named[rank]}, {named.get(tag, named.get('tag'))})"

    if function.template == "persistent":
        rank, is_send = ("dest", "true") if "dest" in named else ("source", "false")
        arguments = f"{envelope(rank, 'tag')}, {is_send}, {named['request']}"
        return TraceHooks(trace_after=f"messages_init_persistent({arguments})")
    after = [f"messages_send(&traced, {envelope('dest', 'stag')})"] if "dest" in named else []
    if "source" not in named:
        return TraceHooks(trace_after=after[0])
    source = envelope("source", "rtag")
    if "request" in named:
        after.append(f"messages_post(&traced, {source}, {named['request']})")
        return TraceHooks(trace_after="; ".join(after))
    status = named["status"]
    before = f"any_status spare; {status} = messages_status({status}, spare)"
    if "probes" in function.traits:
        found = f"messages_probe(&traced, {source}, {status}, {named.get('message', '0')})"
        flag = f"if (*(int *){named['flag']}) " if "flag" in named else ""
        return TraceHooks(before, flag + found)
    after.append(f"messages_receive(&traced, {source}, {status})")
    # A receive that fails because its message is too long has consumed that message all the same.
    return TraceHooks(before, "; ".join(after), "channels_lose_count()")


def watching(count: str, handles: str, after: str, statuses: str = "") -> TraceHooks:
    """Returns the hooks of a call that may end or replace COUNT handles: see messages_watch()."""
    watch = f"messages_watch(&traced, {count}, {handles}, "
    before = f"{statuses} = {watch}true, {statuses})" if statuses else f"{watch}false, 0)"
    return TraceHooks(before, after, "messages_fail(&traced)")


def completion_hooks(function: Function) -> TraceHooks:
    named = function.c_names
    count = request_count(function)
    handles = next(named[name] for name in ("awaited", "requests", "request") if name in named)
    statuses = named["statuses" if "statuses" in named else "status"]
    done = f"*(int *){named['done']}" if "done" in named else "1" if "index" in named else count
    if "flag" in named:
        done = f"*(int *){named['flag']} ? {done} : 0"
    indices = named.get("indices", named.get("index", "0"))
    return watching(
        count, handles, f"messages_complete(&traced, {done}, {indices}, {statuses})", statuses)


def other_hooks(function: Function) -> TraceHooks:
    named = function.c_names
    last = f"a{len(function.arguments) - 1}"
    if "starts" in function.traits:
        return watching(request_count(function), last, f"messages_start(&traced, {last})")
    if function.template == "release":
        return watching("1", last, "messages_free(&traced)")
    if "message" in named and "request" in named:
        return watching("1", named["message"], f"messages_move_to_request(&traced, {last})")
    if "message" in named:
        return watching("1", named["message"], f"messages_complete(&traced, 1, 0, {last})", last)
    if "cancelled" in named:
        return TraceHooks(trace_before=f"if ({last}) messages_cancel({last})")
    # The reporter aligns clocks by these events, so every rank must really have waited for the
    # last. That is certain of a barrier, and of the others only if all ranks move some bytes.
    if synchronizes_evenly(function):
        has_bytes = "if (this_thread.bytes) " if function.payload else ""
        return TraceHooks(trace_after=f"{has_bytes}messages_collective(&traced, {named['comm']})")
    if function.is_collective:
        return TraceHooks(trace_after=f"messages_other_collective(&traced, {named['comm']})")
    return TraceHooks()
