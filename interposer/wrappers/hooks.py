"""What a wrapper does about peers, requests and communicators, by the names of its arguments."""

import re
from typing import Dict, NamedTuple

from call_table import Function

NOTHING = "(void)0"
# No rank can leave these before the last has come. Those ending in v or w have uneven sizes.
SYNCHRONIZING = re.compile("MPI_(Barrier|Allreduce|Allgatherv?|Alltoall[vw]?)")
# Only the members of the new communicator call these.
FOUNDING = ("MPI_Comm_create_group", "MPI_Comm_create_from_group", "MPI_Intercomm_merge")
POLLING = re.compile("MPI_(Test.*|Im?probe|Request_get_status.*|Win_test|Parrived)")
# These return at once too, and a program may make millions. See quick.h.
POSTING = re.compile("MPI_(I[brs]?send|Irecv|Start)")


class Hooks(NamedTuple):
    """Pieces of C for the templates. The arguments are a0, a1 and so on."""

    locals: str = NOTHING
    ahead: str = NOTHING  # before any call to the live MPI
    recall: str = "true"  # whether the hot path knows the call's ends
    find: str = NOTHING  # how the slow path learns them
    before: str = NOTHING  # before a recorded call
    after: str = NOTHING  # after one that succeeded
    unrecorded: str = ""  # all of a call that is not recorded
    request_peer: str = "RANK_PEER_UNKNOWN"
    own_bytes: str = ""  # in the place of the table's payload
    has_found: str = ""  # for a call that need not be timed: whether it has got what it polls for


def hooks_of(function: Function) -> Hooks:
    named = {name: f"a{position}" for position, name in enumerate(function.arguments)}
    hooks = start_hooks() if function.name == "MPI_Start" else usual_hooks(function, named)
    if POLLING.fullmatch(function.name):
        return hooks._replace(has_found=f"*(int *){named.get('flag', named.get('done'))} > 0")
    return hooks._replace(has_found="false" if POSTING.fullmatch(function.name) else "")


def start_hooks() -> Hooks:
    started = "request_started(old_handle, abi_handle_at(a0, 0), {})"
    return Hooks(
        locals="word old_handle = 0",
        ahead="old_handle = a0 ? abi_handle_at(a0, 0) : 0",
        own_bytes=started.format("call.stats"),
        unrecorded="int status = next(a0); "
        f"if (call.is_live && status == 0) {started.format('NULL')}; return status",
    )


def usual_hooks(function: Function, named: Dict[str, str]) -> Hooks:
    hooks = message_hooks(function, named) if is_message(function) else other_hooks(named)
    # A handle is used again, so what we knew of it must go even if the call is not recorded.
    made = []
    if "newcomm" in named:
        made.append(f"comms_made({named['newcomm']})")
        if function.name in FOUNDING:
            made.append(f"series_found({named['newcomm']})")
        elif "comm" in named:
            made.append(f"series_derive({named['newcomm']}, {named['comm']})")
    request = named["request"] if function.arguments[-1:] == ["request"] else None
    unrecorded = made + [f"requests_made({request}, RANK_PEER_UNKNOWN)"] * bool(request)
    if request:
        peer = "ends_request_peer(&ends)" if is_message(function) else "RANK_PEER_UNKNOWN"
        made.append(f"requests_made({request}, {peer})")
    if SYNCHRONIZING.fullmatch(function.name):
        even_bytes = "0" if function.name.endswith(("v", "w")) else "bytes"
        made.append(f"samples_offer(call.stats, {named['comm']}, ticks, {even_bytes})")
        unrecorded.append(f"series_advance({named['comm']})")
    if is_message(function) and "dest" in named:
        made.append("peers_add_message(ends.to_traffic, bytes)")
    call = f"next({', '.join(named.values())})"
    return hooks._replace(
        after=", ".join(made) or NOTHING,
        unrecorded=(
            f"int status = {call}; if (call.is_live && status == 0) {', '.join(unrecorded)}; "
            "return status" if unrecorded else f"return {call}"
        ),
    )


def is_message(function: Function) -> bool:
    """A probe that returns at once neither waits nor posts anything."""
    names = set(function.arguments)
    return "comm" in names and bool({"dest", "source"} & names) and "flag" not in names


def message_hooks(function: Function, named: Dict[str, str]) -> Hooks:
    ranks = [f"RANK({named[end]})" if end in named else "NO_RANK" for end in ("dest", "source")]
    ends = ", ".join([named["comm"]] + ranks)
    before = [] if function.name.lower().endswith("probe") else ["peers_post(&ends)"]
    if "request" not in named:
        before.append("peers_await(call.thread, &ends)")
    return Hooks(
        locals="struct ends ends",
        recall=f"peers_recall(&ends, {ends})",
        find=f"peers_find(&ends, {ends})",
        before=", ".join(before),
        request_peer=f"peers_of_request({ends})",
    )


def other_hooks(named: Dict[str, str]) -> Hooks:
    if "awaited" in named:
        count = f"(int){named['count']}" if "count" in named else "1"
        return Hooks(before=f"requests_await(call.thread, {count}, {named['awaited']})")
    if "victim" in named:
        return Hooks(ahead=f"comms_forget({named['victim']})")
    # Both spoil the counts of receives, which is what these two peers tell the reporter.
    if "cancelled" in named:
        return Hooks(before="peers_count(RANK_PEER_UNKNOWN | RANK_PEER_RECEIVE, 0)")
    if "message" in named and "buf" in named:
        return Hooks(before="peers_count(RANK_PEER_ANY | RANK_PEER_RECEIVE, 0)")
    return Hooks()
