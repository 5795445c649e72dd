#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""The names of references and of logs, and which host answers."""

import os
import socket
import struct
import subprocess
import time

from lib import (LOCAL, PORT, RAWCLOCK, Recorder, dump, in_background, listening,
                 main, other_host, reference, replace_file, sh, udp)

NODE0 = f"node0:{PORT}"


def record(*arguments):
    return subprocess.run([RAWCLOCK, "record", "--chrony=0", *arguments, "touch", "ran"],
                          capture_output=True, text=True)


def name_server(address=None):
    """One that gives @address for every name, or never replies."""
    sock = udp(53)

    def run():
        while address:
            query, peer = sock.recvfrom(512)
            is_v4 = query[-4:] == b"\0\1\0\1"
            answer = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4" + socket.inet_aton(address)
            sock.sendto(query[:2] + struct.pack("!5H", 0x8180, 1, is_v4, 0, 0) + query[12:] +
                        answer * is_v4, peer)

    in_background(run)
    return sock


def test_bad_references_are_usage_errors():
    for text in ["", "node0", ":1", "node0:", "node0:0", "node0:65536", "node0:+1", "node0:1x",
                 "::1:1", "[::1]", "[]:1", "[:1", "[node0]:1", "[::]:1", "[ff02::1]:1", "a b:1",
                 "0.0.0.0:1", "0:1", "224.0.0.1:1", "255.255.255.255:1", "10.0.0.256:1",
                 "[::ffff:0.0.0.0]:1", "a" * 252 + ":1"]:
        done = record("--reference", text, "-o", "log")
        assert done.returncode == 2 and "--reference takes" in done.stderr, (text, done)
        assert not os.listdir()


def test_the_longest_reference_fits_into_the_log():
    text = "a" * 251 + ":1"
    assert record("--reference", text, "-o", "log").returncode == 0
    assert dump("log")["origin"]["reference"] == text


def test_loopback_stays_on_loopback():
    other_host()
    replace_file("/etc/hosts", "127.0.0.1 localhost alias\n")
    for host, ours in [("127.0.0.1", "127"), ("localhost", "localhost"), ("alias", "alias2"),
                       ("[::ffff:127.0.0.1]", "node0")]:
        socket.sethostname(ours)
        server = reference(name=f"{host}:{PORT}")
        assert listening() == ["127.0.0.1"], host
        server.finish()


def debian_pair():
    host = other_host()
    sh("ip address add 10.9.9.9/24 dev eth0")
    replace_file("/etc/hosts", "127.0.1.1 node0\n")
    replace_file("/etc/hosts", "10.0.0.1 node0\n", host)
    reference(name=NODE0)
    Recorder("asker", NODE0, host).await_notes(1).finish()
    return [address for address in listening() if address != "[fd00::1]"]


def test_DNS_gives_the_address_that_127_0_1_1_hides():
    name_server("10.0.0.1")
    assert debian_pair() == ["10.0.0.1", "127.0.1.1"]


def test_without_DNS_the_interfaces_do():
    assert debian_pair() == ["10.0.0.1", "10.9.9.9", "127.0.1.1"]


def test_a_name_that_comes_late_and_has_several_addresses():
    host = other_host()
    reference(name=f"10.0.0.1:{PORT}")
    hosts = replace_file("/etc/hosts", "", host)
    asker = Recorder("asker", NODE0, host)
    time.sleep(0.1)
    with open(hosts, "w") as file:
        file.write("0.0.0.0 node0\nfd00::1 node0\n10.0.0.3 node0\n10.0.0.1 node0\n")
    asker.await_notes(1).finish()
    assert not asker.epochs()


def test_the_static_program_asks_DNS_and_loads_no_library():
    name_server("127.0.0.9")
    replace_file("/etc/nsswitch.conf", "hosts: hesiod compat systemd dns\n")
    server = reference(name=f"master.test:{PORT}")
    assert listening() == ["127.0.0.9"]
    with open(f"/proc/{server.process.pid}/maps") as maps:
        assert ".so" not in maps.read()


def test_a_silent_name_server_holds_nothing_up():
    with name_server():
        said, = Recorder("asker", f"master.test:{PORT}").end()
    assert "never answered" in said


def test_only_an_interfaces_address_is_ours():
    host = other_host()
    sh("""echo 1 >/proc/sys/net/ipv4/ip_nonlocal_bind
        ip link add idle type veth; ip address add 10.0.1.1/32 dev idle""", host)
    for address in "10.0.0.1", "10.0.0.255", "10.0.1.1":
        asker = Recorder(address, f"{address}:{PORT}", host)
        time.sleep(0.1)
        assert asker.end() and not asker.epochs(), address


def test_the_time_services_port_is_never_taken():
    asker = Recorder("asker", "127.0.0.1:123")
    time.sleep(0.1)
    assert asker.end() and not asker.epochs()


def test_the_hosts_name_in_a_logs_name():
    for host, pattern, name in [("n1.example", "%h.rclog", "n1.example.rclog"),
                                ("n1.example", "%h.rclog", "n1.example.2.rclog"),
                                ("n1", "%h", "n1"), ("n1", "%h", "n1.2"),
                                ("../a b", "%h", "_._a_b"), ("-x", "%h", "_x"),
                                ("n1", "%%h%%%h%x%", "%h%n1%x%"), ("n1", "a%%b", "a%%b")]:
        socket.sethostname(host)
        assert not os.path.exists(name)
        assert record("-o", pattern).returncode == 0 and dump(name), name
    for arguments, message in [(["-o", "a%%b"], "exists"), (["-o", "run/%h"], "No such file"),
                               (["-o", "%h" * 3000], "too long"),
                               (["--reference", LOCAL, "-o", "."], "exists")]:
        done = record(*arguments)
        assert done.returncode == 1 and message in done.stderr, done


def test_a_command_that_cannot_run_removes_only_its_own_log():
    record("--reference", LOCAL, "-o", "a.rclog")
    assert record("--reference", LOCAL, "-o", "a.rclog", "./absent").returncode == 127
    assert sorted(os.listdir()) == ["a.rclog", "ran"]


def test_tasks_of_one_host_get_a_log_each():
    names = ["a.rclog"] + [f"a.{number}.rclog" for number in range(2, 7)]
    for options in "", "-f":
        sh(f"""for task in 1 2 3 4 5 6; do
            {RAWCLOCK} record --chrony=0 --reference {LOCAL} {options} -o a.rclog sh -c '
                touch $$.task; until [ $(ls *.task | wc -l) = 6 ]; do sleep 0.05; done
                sleep 0.2' 2>/dev/null &
            done; wait; rm *.task""")
        assert sorted(os.listdir()) == sorted(names)
        logs = list(map(dump, names))
        assert len({log["generations"][0]["snapshots"][0]["raw"] for log in logs}) == 6
        assert any(log["origin"].get("serving") for log in logs)


main(globals())
