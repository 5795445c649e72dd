#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""write-log.py FILE [KEY=VALUE...]: write a clock log with one snapshot a second.

All times are seconds. Raw, perf and ftrace start at 100, and the counter runs at 1 GHz from raw 0.
Realtime is 2026-12-25 12:00:00 UTC, or 1798200000, at monotonic 100.

seconds=10      how long the log lasts
start=100       the raw time of the first snapshot, for a later log of the same boot
skew=0          monotonic is this far ahead of raw
sleep=0         boottime is this far ahead of monotonic
step=0          realtime steps by this much at raw 105
slew=PPM[@RAW]  monotonic runs this much faster than raw, from the whole second RAW on (default 105)
counter=tsc     or kvm-clock, or arch_sys_counter
boot=1          a number, which makes the ids of the boot and of the page
host=hostA      the host's name, or several with commas, of which the last is the latest
containers=A,B  the names of containers
zone=OFFSET[@REALTIME],...
                local time is OFFSET ahead of UTC, from REALTIME on (default: the first snapshot)
namespace=MONOTONIC:BOOTTIME[:FIRST:LAST[:PID,...]]
                a shifted time namespace, with its span in raw time; this key may be repeated.
                An empty FIRST is the first snapshot, and an empty LAST means that it did not end.
command=MONOTONIC:BOOTTIME
                the command's offsets, which is all that an old log says of a namespace
recorder=MONOTONIC:BOOTTIME
                the recorder's offsets
service=SOURCE:CORRECTION:ERROR[,ERROR...]
                a note of adjtimex, chrony or PTP after each snapshot. The errors take turns,
                and an empty one means that the service was not synchronised.
page=           a number that makes the page's id, if that is not the boot's
reference=NAME  the argument of --reference
serving=EPOCH,...
                the host has answered as the reference, with these epochs
exchanges=FILE  each line has the five fields of an exchange note, in nanoseconds
"""

import struct
import sys
import zlib
from collections.abc import Iterator
from fractions import Fraction

NS = 10**9
STEP_AT = 105 * NS
REALTIME_LEAD = (1798200000 - 100) * NS
COUNTERS = {"tsc": 1, "kvm-clock": 2, "arch_sys_counter": 4}
SOURCES = {"adjtimex": 1, "chrony": 2, "PTP": 3}
DEFAULTS = {
    "seconds": "10",
    "start": "100",
    "skew": "0",
    "sleep": "0",
    "step": "0",
    "slew": "0",
    "counter": "tsc",
    "boot": "1",
    "host": "hostA",
    "containers": "",
    "zone": "",
    "namespace": "",
    "command": "",
    "recorder": "0:0",
    "service": "",
    "page": "",
    "reference": "",
    "serving": "",
    "exchanges": "",
}


def ns(seconds: str) -> int:
    return round(Fraction(seconds) * NS)


def varint(*numbers: int) -> bytes:
    out = bytearray()
    for number in numbers:
        rest = number % 2**64
        while rest > 127:
            out.append(rest & 127 | 128)
            rest >>= 7
        out.append(rest)
    return bytes(out)


def signed(*numbers: int) -> bytes:
    return varint(*(n << 1 ^ n >> 63 for n in numbers))


def text(name: str) -> bytes:
    data = name.encode(errors="surrogateescape")
    return varint(len(data)) + data


def item(tag: int, body: bytes) -> bytes:
    return bytes([tag, len(body)]) + body


def sealed(data: bytes) -> bytes:
    return data + struct.pack("<I", zlib.crc32(data))


def record(kind: int, body: bytes) -> bytes:
    head = struct.pack("<BH", kind, len(body))
    return sealed(head + bytes([255 ^ head[0] ^ head[1] ^ head[2]]) + body)


def boot_id(keys: dict[str, str]) -> bytes:
    return int(keys["boot"]).to_bytes(4, "little") * 4


def namespace(spec: str, raw: int) -> bytes:
    monotonic, boottime, first, last, listed = [*spec.split(":"), "", "", ""][:5]
    pids = [int(pid) for pid in listed.split(",") if pid]
    span = varint(ns(first) if first else raw, ns(last or "0"))
    return signed(ns(monotonic), ns(boottime)) + span + varint(len(pids), *pids)


def origin_items(keys: dict[str, str], raw: int, realtime: int) -> Iterator[bytes]:
    for name in keys["host"].split(","):
        yield item(1, text(name))
    yield item(2, boot_id(keys))
    yield item(3, signed(*map(ns, keys["recorder"].split(":"))))
    for name in filter(None, keys["containers"].split(",")):
        yield item(5, text(name))
    for zone in filter(None, keys["zone"].split(",")):
        offset, _, since = zone.partition("@")
        yield item(6, varint(ns(since) if since else realtime) + signed(int(offset)))
    for spec in keys["namespace"].split():
        yield item(7, namespace(spec, raw))
    if keys["command"]:
        yield item(4, signed(*map(ns, keys["command"].split(":"))))
    if keys["reference"]:
        yield item(8, text(keys["reference"]))
    for epoch in filter(None, keys["serving"].split(",")):
        yield item(9, varint(ns(epoch)))


def exchange_notes(path: str) -> Iterator[bytes]:
    with open(path, encoding="ascii") as lines:
        for line in lines:
            sent, length, received, held, epoch = map(int, line.split())
            yield record(0x43, varint(sent, length, received) + signed(held) + varint(epoch))


def service_note(spec: str, raw: int, realtime: int) -> bytes:
    source, correction, listed = spec.split(":")
    errors = listed.split(",")
    error = errors[raw // NS % len(errors)]
    head = bytes([SOURCES[source], bool(error)]) + varint(raw, realtime)
    return record(0x42, head + signed(ns(correction)) + varint(ns(error or "0")))


def snapshot(keys: dict[str, str], raw: int) -> tuple[list[int], int]:
    """Return the fields of the snapshot at raw, and its realtime."""
    ppm, _, since = keys["slew"].partition("@")
    slew_at = ns(since or "105")
    slew = Fraction(ppm) / 10**6 if raw >= slew_at else Fraction(0)
    step = ns(keys["step"]) if raw >= STEP_AT else 0
    skew = ns(keys["skew"]) + round(slew * (raw - slew_at))
    steps = [0, STEP_AT] if step else [0]
    events = [*steps, slew_at] if slew else steps
    clocks = [raw, 0, skew, ns(keys["sleep"]), REALTIME_LEAD + step, 37 * NS, 0, 0]
    rates = [2**32, round(2**32 * (1 + slew))]
    counts = [len(events), max(events), len(steps), max(steps)]
    return [*clocks, *rates, *counts, 1, 500, 0], raw + skew + REALTIME_LEAD + step


def records(keys: dict[str, str]) -> Iterator[bytes]:
    page = boot_id({"boot": keys["page"] or keys["boot"]})
    source = item(1, page + text(keys["counter"])) + item(2, varint(NS))
    line = item(3, varint(1, 0, 0, 2**24, 24, 0, COUNTERS[keys["counter"]]))
    start = ns(keys["start"])
    yield sealed(b"\x89RCLOG\r\n" + struct.pack("<I", 1))
    for raw in range(start, start + ns(keys["seconds"]) + 1, NS):
        fields, realtime = snapshot(keys, raw)
        yield record(1, source + line + item(4, signed(*fields)))
        if raw == start:
            yield from (record(0x41, one) for one in origin_items(keys, raw, realtime))
        if keys["service"]:
            yield service_note(keys["service"], raw, realtime)
    if keys["exchanges"]:
        yield from exchange_notes(keys["exchanges"])


def main() -> None:
    keys = dict(DEFAULTS)
    for word in sys.argv[2:]:
        key, _, value = word.partition("=")
        if key not in keys:
            sys.exit(f"write-log.py: there is no key '{key}'")
        keys[key] = f"{keys[key]} {value}" if key == "namespace" else value
    with open(sys.argv[1], "wb") as out:
        out.writelines(records(keys))


if __name__ == "__main__":
    main()
