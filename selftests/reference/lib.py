# SPDX-License-Identifier: GPL-2.0-only
"""Hosts made of namespaces. They share one raw clock, so every true offset is 0."""

import concurrent.futures
import contextlib
import json
import os
import select
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections import namedtuple

BUILD = os.path.abspath(os.environ.get("BUILD", "build"))
RAWCLOCK = BUILD + "/bin/rawclock"
ISOLATE = ["unshare", "--map-root-user", "--net", "--mount", "--uts"]
PORT = 29600
LOCAL = f"127.0.0.1:{PORT}"
DEADLINE = int(os.environ.get("DEADLINE", 60))
SKIPPED = 77

children = []


def sh(script, host=()):
    subprocess.run([*host, "sh", "-ec", script], check=True)


def start(*command, **options):
    children.append(subprocess.Popen(command, **options))
    return children[-1]


def skip(reason):
    print(reason)
    sys.exit(SKIPPED)


def eventually(condition):
    end = time.monotonic() + DEADLINE
    while not (result := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.1)
    return result


def in_background(function):
    threading.Thread(target=function, daemon=True).start()


def other_host():
    """Be node0 at 10.0.0.1 and fd00::1. Returns the prefix of commands for node1."""
    holder = start("unshare", "--net", "--mount", "--uts", "sh", "-c", "echo; exec cat",
                   stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    holder.stdout.readline()
    host = ["nsenter", f"--target={holder.pid}", "--net", "--mount", "--uts",
            f"--wd={os.getcwd()}"]
    sh(f"ip link add eth0 type veth peer name eth0 netns {holder.pid}")
    for number, prefix in enumerate([(), host]):
        sh(f"""hostname node{number}; ip link set lo up; ip link set eth0 up
            ip address add 10.0.0.{number + 1}/24 broadcast + dev eth0
            ip address add fd00::{number + 1}/64 dev eth0 nodad || :""", prefix)
    return host


def replace_file(path, text, host=()):
    """Only this host's mount namespace sees the change."""
    with tempfile.NamedTemporaryFile("w", dir="../etc", delete=False) as file:
        file.write(text)
    sh(f"mount --bind {file.name} {path}", host)
    return file.name


def listening():
    text = subprocess.check_output(["ss", "-Hlun", f"sport = {PORT}"], text=True)
    return sorted(line.split()[3].rpartition(":")[0] for line in text.splitlines())


def dump(log):
    done = subprocess.run([RAWCLOCK, "dump", "--json", log], capture_output=True)
    return {} if done.returncode else json.loads(done.stdout)


def trips(note, epoch=None):
    """How long the request and the reply seem to have taken."""
    there = note["received"] - (epoch or note["epoch"]) - note["sent"]
    return there, note["length"] - note["held"] - there


def check(notes, epoch=None):
    for note in notes:
        assert min(trips(note, epoch)) >= 0, f"the truth is outside {note}"
    for first, second in zip(notes, notes[1:]):
        assert first["sent"] + first["length"] <= second["sent"], (first, second)
    return notes


class Recorder:
    """Records until end(), around a command that then exits with 7."""

    def __init__(self, log, reference=LOCAL, host=(), options=()):
        self.log = log
        self.process = start(*host, RAWCLOCK, "record", "--chrony=0", "--reference", reference,
                             *options, "-o", log, "--", "sh", "-c", "echo; cat; exit 7",
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                             stderr=subprocess.PIPE, text=True)
        assert self.process.stdout.readline(), self.process.stderr.read()

    def notes(self):
        return dump(self.log).get("exchanges", [])

    def epochs(self):
        return dump(self.log).get("origin", {}).get("serving", [])

    def await_notes(self, count=3, epoch=None):
        eventually(lambda: sum(epoch in (None, n["epoch"]) for n in self.notes()) >= count)
        return self

    def end(self):
        """Returns what it has said about the reference."""
        said = self.process.communicate(timeout=DEADLINE)[1]
        assert self.process.returncode == 7, said
        return [line for line in said.splitlines() if "the reference" in line]

    def finish(self, epoch=None):
        assert not self.end()
        return check(self.notes(), epoch)


def reference(log="reference", name=LOCAL, prefix=()):
    recorder = Recorder(log, name, prefix)
    eventually(listening)
    return recorder


class Packet(namedtuple("Packet", "first stratum poll precision delay dispersion id "
                        "reference origin receive transmit",
                        defaults=[0x23, 0, 0, 0, 0, 0, b"", 0, 0, 0, 0])):
    LAYOUT = struct.Struct("!BBbbII4sQQQQ")

    @classmethod
    def parse(cls, data):
        return cls(*cls.LAYOUT.unpack(data))

    def __bytes__(self):
        return self.LAYOUT.pack(*self)


def udp(port=0):
    sock = socket.socket(type=socket.SOCK_DGRAM)
    sock.bind(("127.0.0.1", port))
    return sock


def relay(port, delays):
    """Stand in for a network to LOCAL. delays(is_reply) lists a delay for each copy."""
    front, back = udp(port), udp()

    def run():
        asker = None
        while True:
            for sock in select.select([front, back], [], [])[0]:
                data, peer = sock.recvfrom(512)
                asker = peer if sock is front else asker
                out, to = (back, ("127.0.0.1", PORT)) if sock is front else (front, asker)
                for delay in delays(sock is back):
                    threading.Timer(delay, out.sendto, (data, to)).start()

    in_background(run)
    return f"127.0.0.1:{port}"


@contextlib.contextmanager
def isolated():
    """Call this inside ISOLATE."""
    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(folder + "/etc")
        os.mkdir(folder + "/work")
        os.chdir(folder + "/work")
        sh("ip link set lo up")
        if os.path.exists("/etc/resolv.conf"):
            replace_file("/etc/resolv.conf", "nameserver 127.0.0.1\noptions timeout:30 attempts:5\n")
        try:
            yield
        finally:
            for child in children:
                child.kill()
                child.wait()


def obstacle():
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    for command in (["ip", "link", "add", "type", "veth"],
                    [RAWCLOCK, "record", "--chrony=0", "-fo", "/dev/null", "true"]):
        done = subprocess.run(ISOLATE + command, capture_output=True, text=True)
        if done.returncode:
            return "in a namespace: " + " ".join(done.stderr.split())
    return None


def main(names):
    """Run each test_*() in namespaces of its own, and print TAP. Arguments pick some."""
    if sys.argv[1:2] == ["--inside"]:
        with isolated():
            return names[sys.argv[2]]()
    if why := obstacle():
        return print("1..0 # SKIP", why)

    def run(name):
        return subprocess.run([*ISOLATE, sys.executable, "-B", sys.argv[0], "--inside", name],
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    tests = sys.argv[1:] or [name for name in names if name.startswith("test_")]
    failed = False
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        for number, (name, done) in enumerate(zip(tests, pool.map(run, tests)), 1):
            title = f"{number} {name[5:].replace('_', ' ')}"
            if done.returncode == SKIPPED:
                print("ok", title, "# SKIP", done.stdout.strip())
                continue
            failed |= bool(done.returncode)
            print("not ok" if done.returncode else "ok", title)
            for line in done.stdout.splitlines():
                print("#", line)
    print(f"1..{len(tests)}")
    sys.exit(failed)
