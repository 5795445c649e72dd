# SPDX-License-Identifier: MIT
"""A small training job with a straggler: train.py FOLDER, with a Python that has PyTorch.

Four ranks train one model through gloo, on the loopback interface. Each writes its
profile to FOLDER/rankN.json and its log to FOLDER/rankN.log. Rank 2 is slow to load its
batches, and slowest in step 5. Under torchrun, each process is one of the four ranks.
"""

import datetime
import logging
import os
import sys
import tempfile
import time

import torch
import torch.distributed as dist
from torch import nn, profiler

RANKS = 4
STRAGGLER = 2
WORST_STEP = 5
# The profile holds the steps from 2 on.
STEPS = 8
# Seconds to load a batch: as a rule, on the straggler, and in its worst step.
USUAL, SLOW, SLOWEST = 0.02, 0.25, 2


def load_batch(rank, step):
    seconds = USUAL if rank != STRAGGLER else SLOWEST if step == WORST_STEP else SLOW
    with profiler.record_function("load batch"):
        time.sleep(seconds)
        if seconds == SLOWEST:
            logging.warning("batch %d was not in the cache", step)
        return torch.randn(64, 256), torch.randn(64, 10)


def train(rank, folder, rendezvous):
    logging.basicConfig(
        filename=f"{folder}/rank{rank}.log",
        level=logging.INFO,
        format="%(asctime)s %(levelname)s %(message)s",
    )
    torch.set_num_threads(1)
    dist.init_process_group(
        "gloo",
        init_method=rendezvous,
        rank=rank,
        world_size=RANKS,
        timeout=datetime.timedelta(seconds=120),
    )
    model = nn.parallel.DistributedDataParallel(
        nn.Sequential(nn.Linear(256, 512), nn.ReLU(), nn.Linear(512, 10))
    )
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    with profiler.profile(
        activities=[profiler.ProfilerActivity.CPU],
        schedule=profiler.schedule(wait=0, warmup=2, active=STEPS - 2, repeat=1),
        record_shapes=True,
        on_trace_ready=lambda p: p.export_chrome_trace(f"{folder}/rank{rank}.json"),
    ) as profile:
        for step in range(STEPS):
            inputs, targets = load_batch(rank, step)
            optimizer.zero_grad()
            loss = nn.functional.mse_loss(model(inputs), targets)
            loss.backward()
            optimizer.step()
            total = loss.detach().clone()
            dist.all_reduce(total)
            if step >= 2:
                logging.info("step %d: loss %.4f", step, total / RANKS)
            profile.step()
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__" and "TORCHELASTIC_RUN_ID" in os.environ:
    train(int(os.environ["RANK"]), sys.argv[1], "env://")
elif __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    with tempfile.TemporaryDirectory() as scratch:
        # After a fork, the ranks need not import PyTorch again.
        torch.multiprocessing.start_processes(
            train, (sys.argv[1], f"file://{scratch}/store"), RANKS, start_method="fork"
        )
