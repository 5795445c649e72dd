#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""simulated.py [SEEDS]: merge simulated jobs, and hold the results against the truth."""

import os
import random
import re
import subprocess
import sys
import tempfile

from simulator import BASE, Job, simulate

RAWCLOCK = os.environ.get("BUILD", "build") + "/bin/rawclock"
SEEDS = int(sys.argv[1]) if len(sys.argv) > 1 else 8
CLOSE = 15_000
HOST_ROW = re.compile(r"^(node|rank )(\d+) +(\S+) +(\S+) +(\S+) +[-+][\d.]+  (.*)$", re.M)
UNITS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9}


def nanos(text):
    return int(text.replace(".", ""))


class Outcome:
    """What merge has made of a job. ERRORS has, for each rank, how late each event is shown."""

    def __init__(self, job):
        with tempfile.TemporaryDirectory() as folder:
            simulate(job, folder)
            command = RAWCLOCK, "merge", folder
            done = subprocess.run(command, capture_output=True, text=True, check=True)
        self.job, self.summary, self.errors = job, done.stderr, {}
        line = r"^(\S+) \S+/rank(\d+).json .* truth=(\d+)"
        for time, rank, truth in re.findall(line, done.stdout, re.M):
            rank, truth = int(rank), int(truth)
            error = nanos(time) - BASE - truth - job.error(0, truth)
            before = job.error(rank // job.ranks_per_host, truth) - job.error(0, truth)
            self.errors.setdefault(rank, []).append((error, before))

    def errors_of(self, kind, number):
        width = self.job.ranks_per_host if kind == "node" else 1
        ranks = range(int(number) * width, (int(number) + 1) * width)
        return [error for rank in ranks for error, _ in self.errors.get(rank, [])]

    def worst(self):
        return max(abs(error) for pairs in self.errors.values() for error, _ in pairs)


def holds_truth(outcome):
    for kind, number, value, low, high, evidence in HOST_ROW.findall(outcome.summary):
        if "against" in evidence or low == "-":
            continue
        for error in outcome.errors_of(kind, number):
            if (low != "open" and nanos(value) - error < nanos(low)) or (
                high != "open" and nanos(value) - error > nanos(high)
            ):
                return f"{kind}{number} is {error} ns off, outside its interval"
    bound = re.search(r"error bound between the hosts: (\d+) (\w+)", outcome.summary)
    if bound and outcome.worst() > int(bound[1]) * UNITS[bound[2]]:
        return f"an event is {outcome.worst()} ns off, beyond the bound"
    return "calls still conflict" if "still do" in outcome.summary else None


def is_no_worse(outcome):
    if "against" in outcome.summary:
        return None
    for rank, pairs in outcome.errors.items():
        after, before = (max(abs(pair[i]) for pair in pairs) for i in (0, 1))
        if after > before:
            return f"rank {rank} was {before} ns off, and is {after} ns off"
    return None


def is_close(outcome):
    return f"an event is {outcome.worst()} ns off" if outcome.worst() > CLOSE else None


def has_bound(outcome):
    return None if "error bound between the hosts" in outcome.summary else "there is no bound"


def names_straggler(outcome):
    first = re.search(r"worst step\nrank (\d+) +\d+ +\d+ \w+  (\S+)", outcome.summary)
    expected = (str(outcome.job.straggler), "3" if outcome.job.has_step_marks else "-")
    return None if first and first.groups() == expected else "the straggler is not first"


def planted(chance, hosts, least=40_000):
    """Errors of all sizes from LEAST to a minute."""
    sizes = (round(least * (60e9 / least) ** chance.random()) for _ in range(hosts - 1))
    return (0, *(size * chance.choice((-1, 1)) for size in sizes))


def nccl_cases(chance, marks, wrong, drifts, late):
    """Each is a name, the arguments of a job, and what must hold beyond the interval."""
    aligned = is_no_worse, is_close, has_bound
    missing = 1 + late % (2 * marks["hosts"] - 1)
    yield "planted errors", dict(wrong, straggler=late), (*aligned, names_straggler)
    yield "groups", dict(wrong, has_groups=True), aligned
    yield "drift", dict(wrong, drifts=drifts, compute=10**9, steps=12), aligned
    yield "drops", dict(wrong, drop=0.05, ragged=True, steps=20), aligned
    yield "heavy drops", dict(wrong, drop=0.4, ragged=True, has_groups=True), ()
    yield "a sound picture", dict(marks, drop=0.1, ragged=True), (is_no_worse,)
    for jitter in (0, 200_000):
        even = dict(jitter=jitter, stall=0, ragged=True, drop=chance.choice((0, 0.1, 0.4)))
        yield "even steps", dict(wrong, **even), (is_no_worse,)
        yield "even steps, sound", dict(marks, **even), (is_no_worse,)
    yield "a missing rank", dict(wrong, missing=(missing,)), aligned
    yield "no host names", dict(wrong, has_host_names=False), (is_no_worse,)


def named_cases(wrong):
    only = dict(wrong, has_world=False)
    yield "only subgroups", dict(only, has_groups=True), (is_no_worse, is_close, has_bound)
    yield "only sends and receives", dict(only, has_pipeline=True), (is_no_worse, has_bound)
    yield "dropped sends", dict(only, has_pipeline=True, drop=0.1, ragged=True), ()


def gloo_cases(chance, marks, wrong, drifts, late):
    offsets = planted(chance, marks["hosts"], 10**8)
    far = dict(marks, offsets=offsets, straggler=late, lateness=10**8)
    yield "planted errors", far, (is_no_worse,)
    far = dict(far, has_step_marks=True)
    yield "with steps", far, (is_no_worse, has_bound, names_straggler)
    yield "drift", dict(far, drifts=drifts, compute=10**10), (has_bound,)
    yield "a sound picture", dict(marks, ragged=True), (is_no_worse,)
    yield "ragged ends", dict(wrong, ragged=True), ()
    yield "several groups", dict(far, has_groups=True), (is_no_worse, has_bound)


def cases(chance, seed):
    hosts = chance.randint(2, 4)
    marks = {"hosts": hosts, "has_step_marks": chance.random() < 0.5}
    wrong = {**marks, "offsets": planted(chance, hosts)}
    drifts = (0, *(chance.uniform(-50e-6, 50e-6) for _ in range(hosts - 1)))
    common = chance, marks, wrong, drifts, chance.randrange(2 * hosts)
    families = [(style, nccl_cases(*common)) for style in ("seq", "named", "unnamed")]
    for style, family in *families, ("named", named_cases(wrong)), ("gloo", gloo_cases(*common)):
        for name, arguments, checks in family:
            yield f"{style}: {name}", Job(seed, style, **arguments), checks


def main():
    faults = {}
    for seed in range(SEEDS):
        for name, job, checks in cases(random.Random(seed), seed):
            outcome = Outcome(job)
            found = [fault for check in (holds_truth, *checks) if (fault := check(outcome))]
            job.events = []
            details = f"\n{job}\n{outcome.summary}"
            faults.setdefault(name, []).extend(f"{fault}{details}" for fault in found)
    print(f"TAP version 13\n1..{len(faults)}")
    for number, (name, found) in enumerate(faults.items(), 1):
        print(f"{'not ok' if found else 'ok'} {number} {name}, with {SEEDS} seeds")
        for line in f"{len(found)} faults; the first: {found[0]}".splitlines() if found else ():
            print(f"# {line}")
    return any(faults.values())


if __name__ == "__main__":
    sys.exit(main())
