#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""A real chronyd as the reference, and as its client. With -x it changes no clock."""

import os
import subprocess
import time

from lib import (PORT, Recorder, dump, eventually, listening, main, other_host, reference, start,
                 trips)

if "CHRONY" not in os.environ:
    os.environ["CHRONY"] = subprocess.check_output(
        ["selftests/harness/fetch", "package", "chrony"], text=True).strip()

NAME = f"10.0.0.1:{PORT}"


def chronyd(*directives, host=()):
    here = os.getcwd()
    return start(*host, os.environ["CHRONY"] + "/usr/sbin/chronyd", "-xd", "-u", "root",
                 "cmdport 0", "bindcmdaddress /", f"pidfile {here}/pid", f"logdir {here}",
                 *directives, stdout=subprocess.DEVNULL, stderr=open("said", "w"))


def text_of(path):
    if not os.path.exists(path):
        return ""
    with open(path) as file:
        return file.read()


def ask_chronyd(*directives):
    host = other_host()
    chronyd(f"port {PORT}", "allow 10.0.0.2", *directives)
    eventually(listening)
    return Recorder("asker", NAME, host)


def checked_notes(asker):
    """chronyd serves our own realtime, which the machine's time service may slew."""
    assert not asker.await_notes(10).end()
    offsets = [snapshot["realtime"] - snapshot["raw"]
               for generation in dump(asker.log)["generations"]
               for snapshot in generation["snapshots"]]
    for note in asker.notes():
        assert note["epoch"] == 0
        assert trips(note, min(offsets) - 2)[0] >= 0 <= trips(note, max(offsets) + 2)[1], note
    print("shortest round trip, ns:", min(n["length"] - n["held"] for n in asker.notes()))


def test_chronyd_as_the_reference():
    checked_notes(ask_chronyd("local"))


def test_chronyd_as_the_reference_in_the_basic_mode():
    checked_notes(ask_chronyd("local", "noclientlog"))


def test_chronyd_with_no_time():
    asker = ask_chronyd()
    time.sleep(1)
    assert "not synchronised" in asker.end()[0]


def test_the_port_is_left_to_a_chronyd_that_restarts():
    server = chronyd(f"port {PORT}", "allow 127.0.0.1", "local")
    eventually(listening)
    asker = Recorder("asker").await_notes()
    server.terminate()
    server.wait()
    time.sleep(3)
    assert not asker.end() and not asker.epochs()


def follow(option, *directives):
    host = other_host()
    reference(name=NAME)
    chronyd(f"server 10.0.0.1 port {PORT} minpoll -4 maxpoll -4 {option}", "port 0",
            "log measurements", *directives, host=host)


def measurements(mode):
    """Those in @mode that have passed all tests of the packet."""
    rows = map(str.split, text_of("measurements.log").splitlines())
    return [row for row in rows if row[5:7] == ["111", "111"] and row[17] == mode]


def test_chronyd_takes_our_replies_but_does_not_follow_them():
    follow("")
    eventually(lambda: len(measurements("4B")) >= 30)
    assert "Selected source" not in text_of("said")


def test_chronyd_follows_in_the_interleaved_mode_if_told_to():
    follow("xleave", "maxdistance 16")
    eventually(lambda: len(measurements("4I")) >= 30 and "Selected source" in text_of("said"))


main(globals())
