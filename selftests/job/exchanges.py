#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Merge simulated hosts that have asked a reference, and hold the bound against the truth."""

import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

RAWCLOCK = os.path.join(os.environ.get("BUILD", "build"), "bin", "rawclock")
WRITE_LOG = "selftests/timeline/write-log.py"
SEEDS = int(os.environ.get("SEEDS", 1))
NS = 10**9
EPOCH = (1798200000 - 100) * NS
UNITS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": NS}


@dataclass
class Case:
    """Times are seconds of true time, which runs from 100 on, and trips are nanoseconds."""

    name: str
    widest: float
    seconds: int = 30
    out: int = 1000
    back: int = 1000
    jitter: int = 0
    loss: float = 0
    silent: tuple = (0, 0)
    restart: float = math.inf
    is_foreign: bool = False
    step: int = 0
    has_own_log: bool = True


class Oscillator:
    """Its rate swings by just under half of the 1 ppm that two of them may differ by."""

    def __init__(self, chance):
        self.offset = chance.randrange(-NS // 2, NS // 2)
        self.rate = chance.uniform(-100e-6, 100e-6)
        self.period = chance.uniform(1, 100) * NS

    def raw(self, time):
        swing = 0.49e-6 * self.period * math.sin(time / self.period)
        return time + self.offset + round(self.rate * (time - 100 * NS) + swing)


def exchanges(case, chance, own, reference):
    for sent in range(100 * NS, (100 + case.seconds) * NS, NS // 2):
        if case.silent[0] <= sent / NS < case.silent[1] or chance.random() < case.loss:
            continue
        received = sent + case.out + int(case.jitter * chance.random() ** 4)
        left = received + 30_000
        came = left + case.back + int(case.jitter * chance.random() ** 4)
        epoch = EPOCH + 7 * NS * (sent > case.restart * NS)
        lead = epoch + case.step * (sent > 114.2 * NS)
        there, here = reference.raw(received), own.raw(sent)
        times = here, own.raw(came) - here, there + lead, reference.raw(left) - there
        yield " ".join(map(str, (*times, 0 if case.is_foreign else epoch))) + "\n"


def write_host(folder, number, case, chance, clocks):
    own, keys = clocks[number], []
    if number:
        Path(folder, ".exchanges").write_text("".join(exchanges(case, chance, own, clocks[0])))
        keys.append(f"exchanges={folder}/.exchanges")
    else:
        keys += f"serving={EPOCH // NS},{EPOCH // NS + 7}", "step=-3", "slew=300@110"
    keys += f"host=h{number}", f"boot={number + 1}", "start=98", f"seconds={case.seconds + 4}"
    subprocess.run([WRITE_LOG, f"{folder}/h{number}.rclog", "reference=h0:1", *keys], check=True)
    times = range(100 * NS, (100 + case.seconds) * NS, case.seconds * NS // 97)
    events = [dict(ph="i", name=str(time), pid=1, tid=1, ts=own.raw(time) / 1000) for time in times]
    trace = {"traceEvents": events, "host_name": f"h{number}"}
    Path(folder, f"h{number}.json").write_text(json.dumps(trace))


def check(case, seed):
    """Each host has an event at each of some true times. Returns the fault, or None."""
    chance = random.Random(seed)
    clocks = [Oscillator(chance) for _ in range(3)]
    first = 0 if case.has_own_log else 1
    with tempfile.TemporaryDirectory() as folder:
        for number in range(first, 3):
            write_host(folder, number, case, chance, clocks)
        command = RAWCLOCK, "merge", "--from", "raw", folder
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    stated = re.search(r"^error bound between the hosts: (\d+) (\w+)$", done.stderr, re.M)
    shown = {}
    for whole, part, name in re.findall(r"^(\d+)\.(\d+) .* (\d+)$", done.stdout, re.M):
        shown.setdefault(name, []).append(int(whole + part))
    if not stated or len(shown) < 97 or {len(times) for times in shown.values()} != {3 - first}:
        return f"no bound, or events are missing\n{done.stderr}"
    bound = int(stated[1]) * UNITS[stated[2]]
    apart = max(max(times) - min(times) for times in shown.values())
    return None if apart <= bound <= case.widest else f"{apart} ns apart\n{done.stderr}"


CASES = (
    Case("a quick network", 10e3),
    Case("unequal directions", 260e3, out=200_000),
    Case("jitter and loss", 1e6, jitter=2_000_000, loss=0.3),
    Case("drift over an hour", 10e3, seconds=3600),
    Case("a gap", 400e3, silent=(105, 125)),
    Case("a reference that is late", 50e3, silent=(100, 108)),
    Case("one that ends first", 50e3, silent=(122, 130)),
    Case("one that restarts", 15e3, silent=(110, 113), restart=111),
    Case("one whose log is missing", 15e3, silent=(110, 113), restart=111, has_own_log=False),
    Case("another server", 10e3, is_foreign=True, has_own_log=False),
    Case("one that steps", 5e6, is_foreign=True, has_own_log=False, step=150_000, loss=0.3),
)


def main():
    print(f"TAP version 13\n1..{len(CASES)}")
    has_failed = False
    for number, case in enumerate(CASES, 1):
        fault = next(filter(None, (check(case, seed) for seed in range(SEEDS))), "")
        print(f"{'not ok' if fault else 'ok'} {number} {case.name}, with {SEEDS} seeds")
        print("".join(f"# {line}\n" for line in fault.splitlines()), end="")
        has_failed |= bool(fault)
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
