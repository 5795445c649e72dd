# SPDX-License-Identifier: GPL-2.0-only
"""Simulate a training job, and write the profile of each rank as PyTorch would.

All times are nanoseconds. Each host's clock has an offset and a drift against the true time, and
each event has its true start as the arg "truth".
"""

import json
import random
from dataclasses import dataclass, field

BASE = 1798200000 * 10**9
START = 100 * 10**9
KERNELS = {"allreduce": "AllReduce_Sum_f32", "allgather": "AllGather", "broadcast": "Broadcast"}


@dataclass
class Job:
    """What to simulate. STYLE is seq, named, unnamed or gloo: how much each call says of itself."""

    seed: int
    style: str = "named"
    hosts: int = 2
    ranks_per_host: int = 2
    steps: int = 10
    offsets: tuple = ()
    drifts: tuple = ()
    has_groups: bool = False
    has_pipeline: bool = False
    has_world: bool = True
    has_step_marks: bool = True
    has_host_names: bool = True
    jitter: int = 200_000
    stall: int = 300_000
    compute: int = 3_000_000
    drop: float = 0
    ragged: bool = False
    straggler: int = -1
    lateness: int = 4_000_000
    missing: tuple = ()
    events: list = field(default_factory=list)

    @property
    def size(self):
        return self.hosts * self.ranks_per_host

    def error(self, host, time):
        """How far the clock of HOST is ahead at the true TIME."""
        offset = self.offsets[host] if self.offsets else 0
        return offset + round((self.drifts[host] if self.drifts else 0) * (time - START))


class Run:
    """The state of a job as it runs: the time that each rank has reached."""

    def __init__(self, job):
        self.job = job
        self.random = random.Random(job.seed)
        self.now = [START] * job.size
        self.numbers = {}
        job.events = [[] for _ in range(job.size)]

    def work(self, length):
        length += self.random.randint(0, self.job.stall)
        for rank in range(self.job.size):
            self.now[rank] += length + self.random.randint(0, self.job.jitter)

    def describe(self, name, group, ranks, elements):
        """The name, category, pid, tid and args of a call."""
        style = self.job.style
        if style == "gloo":
            words = {"allreduce": "all_reduce", "allgather": "all_gather"}
            thread = 8 + 2 * "wtd".index(group[0]) + self.numbers[group] % 2
            args = {"Input Dims": [[elements]]}
            return f"gloo:{words.get(name, name)}", "user_annotation", 7, thread, args
        args = {}
        if style != "unnamed":
            args = {
                "Collective name": name,
                "In msg nelems": elements,
                "dtype": "Float",
                "Group size": len(ranks),
                "Process Group Name": group,
                "Process Group Ranks": str(ranks),
            }
        stream = 20 + "wtdp".index(group[0])
        kernel = KERNELS.get(name, "SendRecv")
        return f"ncclDevKernel_{kernel}(ncclWork*)", "kernel", 0, stream, args

    def collective(self, name, group, ranks, elements):
        self.numbers[group] = self.numbers.get(group, 0) + 1
        done = max(self.now[rank] for rank in ranks) + 20_000 + elements
        for rank in ranks:
            start = self.now[rank]
            scatter = 3_000_000 if self.job.style == "gloo" else 7_000 if self.job.jitter else 0
            end = done + self.random.randint(0, scatter)
            if name == "broadcast" and rank == ranks[0]:
                end = start + 9_000
            *what, args = self.describe(name, group, ranks, elements)
            if self.job.style == "seq":
                args["Seq"] = self.numbers[group]
            self.job.events[rank].append((start, end, *what, args))
            self.now[rank] = end + 1_500

    def message(self, source, target):
        sent = self.now[source] + 60_000
        done = max(sent, self.now[target] + 50_000)
        calls = (
            (source, "send", "Dst Rank", target, done),
            (target, "recv", "Src Rank", source, done + 6_000),
        )
        for rank, name, key, peer, end in calls:
            *what, args = self.describe(name, "pipe", list(range(self.job.size)), 4096)
            if args:
                args[key] = peer
            self.job.events[rank].append((self.now[rank], end, *what, args))
            self.now[rank] = end + 1_500

    def step(self, number):
        job, width = self.job, self.job.ranks_per_host
        began, world = list(self.now), list(range(job.size))
        self.work(job.compute)
        if job.straggler >= 0:
            self.now[job.straggler] += job.lateness * (2 if number == 3 else 1)
        for elements in (50_000, 50_000, 400_000, 1) if job.has_world else ():
            self.collective("allreduce", "world", world, elements)
        if job.has_world:
            self.collective("broadcast", "world", world, 64)
        for _ in range(3 if job.has_groups else 0):
            self.work(job.compute // 10)
            for host in range(job.hosts if width > 1 else 0):
                self.collective("allgather", f"t{host}", world[host * width:][:width], 30_000)
            for local in range(width):
                self.collective("allreduce", f"d{local}", world[local::width], 90_000)
        for _ in range(3 if job.has_pipeline else 0):
            for rank in range(job.size - width):
                self.work(job.compute // 30)
                self.message(rank, rank + width)
            for rank in reversed(range(job.size - width)):
                self.work(job.compute // 30)
                self.message(rank + width, rank)
        for rank in world if job.has_step_marks else ():
            mark = f"ProfilerStep#{number}", "user_annotation", 7, 7, {}
            job.events[rank].append((began[rank], self.now[rank] - 1, *mark))


def micros(ns):
    return f"{ns // 1000}.{ns % 1000:03}"


def write_rank(job, rank, folder, chance):
    host = rank // job.ranks_per_host
    events = job.events[rank]
    if job.ragged:
        first, last = (chance.randint(0, len(events) // 5) for _ in range(2))
        events = events[first:len(events) - last]
    rows = []
    for start, end, name, category, pid, tid, args in events:
        if category == "kernel" and chance.random() < job.drop:
            continue
        shown = start + job.error(host, start)
        head = json.dumps({"ph": "X", "cat": category, "name": name, "pid": pid, "tid": tid})
        rows.append(
            f'{head[:-1]}, "ts": {micros(shown)},'
            f' "dur": {micros(end + job.error(host, end) - shown)},'
            f' "args": {json.dumps({"truth": start, **args})}}}'
        )
    sizes = {"world": job.size}
    if job.has_groups:
        sizes.update({f"t{host}": job.ranks_per_host, f"d{rank % job.ranks_per_host}": job.hosts})
    backend = "cpu:gloo" if job.style == "gloo" else "cuda:nccl"
    groups = [{"pg_name": n, "backend_config": backend, "pg_size": sizes[n]} for n in sizes]
    facts = {
        "distributedInfo": {"rank": rank, "world_size": job.size, "pg_config": groups},
        "baseTimeNanoseconds": BASE,
    }
    if job.has_host_names:
        facts["host_name"] = f"node{host}"
    with open(f"{folder}/rank{rank}.json", "w", encoding="ascii") as out:
        out.write(json.dumps(facts)[:-1] + ', "traceEvents": [\n' + ",\n".join(rows) + "]}\n")


def simulate(job, folder):
    """Write FOLDER/rankN.json for each rank of JOB that is not missing."""
    run = Run(job)
    for number in range(job.steps):
        run.step(number)
    for rank in range(job.size):
        if rank not in job.missing:
            write_rank(job, rank, folder, run.random)
