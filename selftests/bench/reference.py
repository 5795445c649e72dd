#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""What record --reference gives and costs, between namespaces that share one clock."""

import glob
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
import uuid

sys.path.insert(0, os.path.dirname(__file__) + "/../reference")
from lib import (BUILD, ISOLATE, LOCAL, PORT, RAWCLOCK, Recorder, isolated, obstacle, other_host,
                 reference, replace_file, start, trips)

SECONDS = 20
CROWD = 1000


def verdict(label, value, limit=None):
    goal = "" if limit is None else f"  at most {limit}: {'met' if value <= limit else 'MISSED'}"
    print(f"  {label:56} {value:9.3f}{goal}", flush=True)


def cpu_ns(recorder):
    """Of each thread, in the order of their start."""
    def read(task):
        with open(task + "/schedstat") as file:
            return int(file.read().split()[0])

    return [read(task) for task in sorted(glob.glob(f"/proc/{recorder.process.pid}/task/*"),
                                          key=lambda task: int(os.path.basename(task)))]


def cost(recorder, seconds):
    """The percent of a CPU of all threads and of the exchanges', and bytes a second."""
    begin, used, size = time.monotonic(), cpu_ns(recorder), os.path.getsize(recorder.log)
    time.sleep(seconds)
    seconds = time.monotonic() - begin
    shares = [(after - before) / seconds / 1e7 for before, after in zip(used, cpu_ns(recorder))]
    return sum(shares), shares[-1], (os.path.getsize(recorder.log) - size) / seconds


def half_trip(pairs):
    return statistics.median(map(sum, pairs)) / 2e3


def outside(pairs):
    return sum(min(pair) < 0 for pair in pairs)


def merged_bound():
    shutil.copy("events.log", "copy.log")
    said = subprocess.run([RAWCLOCK, "merge", "-o", "out.pftrace", "--log", "node0.rclog",
                           "events.log", "--log", "node1.rclog", "copy.log"],
                          capture_output=True, text=True).stderr
    found = re.search(r"error bound between the hosts: ([\d.]+) (\w+)", said)
    assert found, said
    return float(found[1]) * {"ns": 1e-3, "us": 1, "ms": 1e3, "s": 1e6}[found[2]]


def veth_pair():
    name, host = f"10.0.0.1:{PORT}", other_host()
    replace_file("/proc/sys/kernel/random/boot_id", f"{uuid.uuid4()}\n", host)
    server = reference("node0.rclog", name)
    asker = Recorder("node1.rclog", name, host).await_notes(8)
    begin = time.time_ns()
    total, thread, growth = cost(asker, SECONDS)
    with open("events.log", "w") as file:
        for ns in range(begin, time.time_ns(), 10**7):
            print(f"{ns // 10**9}.{ns % 10**9:09} event", file=file)
    asker.end()
    server.end()
    pairs = list(map(trips, asker.notes()))
    verdict("veth pair: error bound between the hosts, us", merged_bound(), 5)
    verdict("half of the median round trip, us", half_trip(pairs))
    verdict(f"true offsets outside the bound, of {len(pairs)}", outside(pairs), 0)
    verdict("an asking host: its exchanges, % of a CPU", thread, 0.2)
    verdict("an asking host: all of record, % of a CPU", total)
    verdict("an asking host: its log, KB a second", growth / 1e3, 1)


def crowd(count):
    process = start(BUILD + "/selftests/bench/crowd", LOCAL, str(count), str(SECONDS),
                    stdout=subprocess.PIPE, text=True)
    return lambda: [tuple(map(int, line.split())) for line in process.stdout]


def loopback():
    server = reference()
    alone = crowd(1)()
    results = crowd(CROWD)
    # They ask more often at their start.
    time.sleep(SECONDS / 3)
    share = cost(server, SECONDS / 2)[0]
    pairs = results()
    verdict(f"a reference with {CROWD} askers, % of a CPU", share, 25)
    verdict("their median bound / that of one asker", half_trip(pairs) / half_trip(alone), 2)
    verdict(f"true offsets outside the bound, of {len(pairs)}", outside(pairs), 0)


if sys.argv[1:]:
    with isolated():
        globals()[sys.argv[1]]()
else:
    print("rawclock record --reference", flush=True)
    if why := obstacle():
        print("Skipped, as this fails", why)
    else:
        for part in "veth_pair", "loopback":
            subprocess.run([*ISOLATE, sys.executable, sys.argv[0], part], check=True)
