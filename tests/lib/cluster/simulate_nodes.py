#!/usr/bin/env python3
"""Usage: simulate_nodes.py JOBS SEED

Simulates JOBS jobs of the last 28 days on 1,000 nodes, and prints them as SQL for a table
"simulated". A node's time in a job varies by 5%, and rank 0 has 30% more work. Thirty nodes become
15% slower, each at some time in the first three weeks; the file sick.json gets those times. One
user in ten has a program in which the last node has 25% more work. Of the users, the last one
forges his summaries, and accuses the first node of each job.
"""
import json
import random
import sys
import time

NODES, USERS, DAY_S = 1000, 100, 86400


def node_list(nodes):
    starts = [node for node in nodes if node - 1 not in nodes]
    ends = [node for node in nodes if node + 1 not in nodes]
    return "c[%s]" % ",".join(f"{a:04}" if a == b else f"{a:04}-{b:04}"
                              for a, b in zip(sorted(starts), sorted(ends)))


def comparison(work, has_one_rank_a_node):
    """Returns the keys of a summary, by the rule in docs/admin/nodes.md."""
    keys = ""
    if has_one_rank_a_node:
        keys = f",skip=c{min(work):04}"
        del work[min(work)]
    median = sorted(work.values())[(len(work) - 1) // 2]
    slow = [f"c{node:04}:{work[node] / median:.2f}"
            for node in sorted(work, key=work.get, reverse=True)[:4] if work[node] >= 1.08 * median]
    return f",nodes={len(work)}{keys}" + (",slow=" + "+".join(slow) if slow else "")


def simulate(number, start, sick):
    size = random.choice([2, 3, 4, 4, 8, 8, 16, 32])
    first, second = random.randrange(NODES - size), random.randrange(NODES - size)
    nodes = {*range(first, first + (size + 1) // 2), *range(second, second + size // 2)}
    nodes |= {min(nodes) + 1}
    user, program = random.randrange(USERS), random.randrange(3)
    work = {node: random.gauss(1, 0.05) * (1.15 if start >= sick.get(node, start + 1) else 1)
            for node in nodes}
    has_one_rank_a_node = len(nodes) > 2 and program == 0
    work[min(nodes)] *= 1.3 if has_one_rank_a_node else 1
    work[max(nodes)] *= 1.25 if user % 10 == 0 and program == 1 else 1
    work[min(nodes)] *= 9 if user == USERS - 1 else 1
    seconds = 600 * max(work.values())
    summary = (f"mpi1:state=complete,prog=app{user % 40}-{program},ranks={len(nodes)},"
               f"seen={len(nodes)},secs={seconds:.1f},mpi=0.200,wait=0.150,pe=0.800,lb=0.842,"
               "ce=0.950,runs=1,a=1000.0,b=950.0,c=800.0,lib=open-mpi-4.1.4,"
               "top=allreduce:0.120+waitall:0.060+isend:0.010,budget=790:148:50:0:0:0:0:12,"
               f"excused=0:0:0:0:0:0:0:12,args={user + 1:08x},build=5eed5eed,calls=1200000,"
               "bytes=9600000000,read=1000000" + comparison(work, has_one_rank_a_node))
    return (f"({number},{user + 1},{start},{round(seconds)},{len(nodes)},"
            f"'{node_list(nodes)}','{summary}')")


def main():
    jobs = int(sys.argv[1])
    random.seed(int(sys.argv[2]))
    begin = int(time.time()) - 29 * DAY_S
    sick = {node: begin + random.randrange(21 * DAY_S) for node in random.sample(range(NODES), 30)}
    with open("sick.json", "w") as file:
        json.dump({f"c{node:04}": since for node, since in sick.items()}, file)
    print("create table simulated (seq int primary key, owner int, began int, seconds int,"
          " node_count int, node_list text, summary text);")
    for first in range(0, jobs, 1000):
        print("insert into simulated values",
              ",".join(simulate(number, begin + number * 28 * DAY_S // jobs, sick)
                       for number in range(first, min(first + 1000, jobs))), ";")


main()
