# SPDX-License-Identifier: GPL-2.0-only
"""Print the fuzzers' seed: requests and replies, in both modes."""

import sys

from lib import Packet

NOW = 4_000_000_000 << 32
OURS = Packet(0x24, 15, 1, -30, 0, 8 << 16, b"RAWC", NOW - 2**40, 0, NOW, NOW + 999)

for packet in (Packet(transmit=1), Packet(stratum=1, receive=2, transmit=3), OURS,
               OURS._replace(poll=0), OURS._replace(stratum=2, id=b""),
               OURS._replace(stratum=0, id=b"RATE"), OURS._replace(stratum=0, id=b"DENY")):
    sys.stdout.buffer.write(bytes(packet))
