#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""record --reference with --folder, until a log is full."""

import glob
import os
import signal
import subprocess

from lib import DEADLINE, LOCAL, RAWCLOCK, check, dump, eventually, listening, main, start


def test_new_logs_of_a_folder_repeat_the_origin():
    def record(folder):
        return start(RAWCLOCK, "record", "--chrony=0", "--reference", LOCAL, "--folder", folder,
                     "--max-size=20K", stderr=subprocess.DEVNULL)

    def logs(folder):
        return sorted(glob.glob(folder + "/*/*.rclog"))

    server = record("server")
    eventually(listening)
    asker = record("asker")
    os.remove(eventually(lambda: logs("server"))[0])
    eventually(lambda: len(logs("asker")) > 1 and dump(logs("asker")[1]).get("exchanges"))
    for process in asker, server:
        process.send_signal(signal.SIGTERM)
        assert process.wait(DEADLINE) == 0
    notes = []
    for log in map(dump, logs("asker")):
        assert log["origin"]["reference"] == LOCAL
        first = log["generations"][0]["snapshots"][0]["raw"]
        assert all(note["sent"] >= first for note in log.get("exchanges", []))
        notes += log.get("exchanges", [])
    for log in map(dump, logs("server")):
        assert log["origin"]["serving"] == [check(notes)[0]["epoch"]]


main(globals())
