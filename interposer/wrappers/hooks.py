"""Chooses the pieces of C by which a wrapper follows peers, requests and communicators.

The choice depends on a function's traits and the names of its arguments in calls.tbl. The pieces
fill the placeholders of the same names in templates/, and call the code of interposer/messages/.
"""

from typing import NamedTuple

from call_table import Function

NOTHING = "(void)0"


class Hooks(NamedTuple):
    """Statements and expressions of C, in which the call's arguments are a0, a1 and so on."""

    locals: str = NOTHING  # declares the variables that the other pieces share
    before_any: str = NOTHING  # runs before each call to the active MPI, recorded or not
    find_cached: str = "true"  # finds the peers on the hot path, and is false if it cannot
    find: str = NOTHING  # finds the peers on the slow path
    before: str = NOTHING  # runs before a recorded call
    after: str = NOTHING  # runs after a recorded call that has succeeded
    unrecorded: str = ""  # makes a call that is not recorded, and returns its result
    request_peer: str = "RANK_PEER_UNKNOWN"  # the peer of the persistent request that it makes
    own_bytes: str = ""  # if set, gives the call's bytes in the place of the table's payload
    new_session: str = "0"  # the address of the session handle that the call fills in
    has_found: str = ""  # is set only for sampled timing: whether a poll has found something


def hooks_of(function: Function) -> Hooks:
    named = function.c_names
    starts_one = "starts" in function.traits and "request" in named
    hooks = start_hooks(function) if starts_one else usual_hooks(function)
    if function.call_class == "poll":
        return hooks._replace(has_found=f"*(int *){named.get('flag', named.get('done'))} > 0")
    is_sampled = {"sampled_timing", "nonblocking"} <= function.traits
    return hooks._replace(has_found="false" if is_sampled else "")


def request_count(function: Function) -> str:
    """Returns an expression for how many requests the function is given."""
    return f"(int){function.c_names['count']}" if "count" in function.arguments else "1"


def synchronizes_evenly(function: Function) -> bool:
    """Whether it is a synchronizing collective in which all ranks move the same bytes, or none."""
    traits = function.traits
    return "synchronizes" in traits and ("even_bytes" in traits or not function.payload)


def unrecorded_call(function: Function, on_success: str) -> str:
    call = f"next({', '.join(function.c_names.values())})"
    if not on_success:
        return f"return {call}"
    has_succeeded = "call.to_active_mpi && status == 0"
    return f"int status = {call}; if ({has_succeeded}) {on_success}; return status"


def start_hooks(function: Function) -> Hooks:
    """MPI_Start counts the payload that was noted when its request was made."""
    started = "requests_count_start(old_handle, abi_handle_at(a0, 0), {})"
    return Hooks(
        locals="word old_handle = 0",
        before_any="old_handle = a0 ? abi_handle_at(a0, 0) : 0",
        own_bytes=started.format("call.stats"),
        unrecorded=unrecorded_call(function, started.format("NULL")),
    )


def usual_hooks(function: Function) -> Hooks:
    named = function.c_names
    hooks = message_hooks(function) if is_message(function) else other_hooks(function)
    # MPI reuses handles, so what we knew of one must be replaced even if the call is not recorded.
    after = []
    if "newcomm" in named:
        after.append(f"comms_add({named['newcomm']})")
        if "members_only" in function.traits:
            after.append(f"sequence_start_alone({named['newcomm']})")
        elif "comm" in named:
            after.append(f"sequence_start_child({named['newcomm']}, {named['comm']})")
    unrecorded = list(after)
    instance = ""
    if function.is_collective:
        synchronizes = "true" if "synchronizes" in function.traits else "false"
        instance = f"excerpts_advance({named['comm']}, {synchronizes})"
        unrecorded.append(f"sequence_advance({named['comm']})")
    if function.arguments[-1:] == ["request"]:
        peer = ("peers_of_request(&peers)" if is_message(function) else
                f"sequence_as_peer({instance})" if instance else "RANK_PEER_UNKNOWN")
        after.append(f"requests_add({named['request']}, {peer})")
        unrecorded.append(f"requests_add({named['request']}, RANK_PEER_UNKNOWN)")
    elif "synchronizes" in function.traits:
        even_bytes = "bytes" if synchronizes_evenly(function) else "0"
        after.append(f"instances_offer(call.stats, {instance}, ticks, {even_bytes})")
    elif instance:
        after.append(instance)
    if is_message(function) and "dest" in named:
        after.append("peers_add_message(peers.to_traffic, bytes)")
    return hooks._replace(after=", ".join(after) or NOTHING,
                          unrecorded=unrecorded_call(function, ", ".join(unrecorded)))


def has_peer(function: Function) -> bool:
    return "comm" in function.arguments and bool({"dest", "source"} & set(function.arguments))


def is_message(function: Function) -> bool:
    """Whether the call posts or waits for a message. A probe that returns at once does neither."""
    return has_peer(function) and function.call_class != "poll"


def message_hooks(function: Function) -> Hooks:
    named = function.c_names
    ranks = [f"RANK({named[end]})" if end in named else "NO_RANK" for end in ("dest", "source")]
    address = ", ".join([named["comm"]] + ranks)
    before = [] if "probes" in function.traits else ["peers_count_posted(&peers)"]
    before.append("peers_list(call.thread, &peers)")
    return Hooks(
        locals="struct call_peers peers",
        find_cached=f"peers_find_cached(&peers, {address})",
        find=f"peers_find(&peers, {address})",
        before=", ".join(before),
        request_peer=f"peers_find_of_request({address})",
    )


def other_hooks(function: Function) -> Hooks:
    named = function.c_names
    if "awaited" in named:
        count = request_count(function)
        return Hooks(before=f"requests_set_awaited(call.thread, {count}, {named['awaited']})")
    if "freed" in named:
        return Hooks(before_any=f"comms_forget({named['freed']})")
    # A cancelled request and a matched receive both make the counts of receives unreliable. A
    # receive that is counted for one of these two special peers tells the reporter so.
    if "cancelled" in named:
        return Hooks(before="peers_count(RANK_PEER_UNKNOWN | RANK_PEER_RECEIVE, 0)")
    if "message" in named and "buf" in named:
        return Hooks(before="peers_count(RANK_PEER_ANY | RANK_PEER_RECEIVE, 0)")
    return Hooks(new_session=named.get("session", "0") if function.template == "init" else "0")
