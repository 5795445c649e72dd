#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""record --reference on networks good and bad, and with servers good and bad."""

import os
import random
import subprocess
import time

from lib import (DEADLINE, LOCAL, PORT, RAWCLOCK, Packet, Recorder, dump, eventually,
                 in_background, main, other_host, reference, relay, sh, skip, trips, udp)

# A mock server's time is raw time plus this, which is in NTP's second era.
MOCK_EPOCH = 2_200_000_000 * 10**9


def pair(name, asker_prefix=(), prefix=(), host=None):
    host = host or other_host()
    server = reference(name=name, prefix=prefix)
    asker = Recorder("asker", name, [*host, *asker_prefix])
    notes = asker.await_notes().finish()
    assert server.finish() == [] and asker.epochs() == []
    assert [notes[0]["epoch"]] == server.epochs()
    for recorder in server, asker:
        assert dump(recorder.log)["origin"]["reference"] == name
    return notes


def test_two_hosts_with_no_privilege():
    nobody = ["unshare", "--map-user=1000", "--map-group=1000"]
    pair(f"10.0.0.1:{PORT}", nobody, nobody)


def test_two_hosts_by_IPv6():
    if not os.path.exists("/proc/net/if_inet6"):
        skip("the kernel has no IPv6")
    pair(f"[fd00::1]:{PORT}")


def test_an_asking_host_in_a_time_namespace():
    shifted = ["unshare", "--time", "--monotonic=1000"]
    if subprocess.run([*shifted, "true"], capture_output=True).returncode:
        skip("the kernel has no time namespaces")
    pair(f"10.0.0.1:{PORT}", shifted)


def test_two_hosts_whose_kernel_gives_no_stamps():
    refusing = ["strace", "-fo", "/dev/null", "--seccomp-bpf", "--trace=setsockopt",
                "--inject=setsockopt:error=ENOPROTOOPT"]
    pair(f"10.0.0.1:{PORT}", refusing, refusing)


def test_netem():
    host = other_host()
    if subprocess.run("tc qdisc add dev eth0 root netem delay 3ms 2ms loss 10%".split(),
                      capture_output=True).returncode:
        skip("the kernel has no netem")
    pair(f"10.0.0.1:{PORT}", host=host)


def test_unequal_directions():
    reference()
    name = relay(PORT + 1, lambda is_reply: [0.03 if is_reply else 0.002])
    for note in Recorder("asker", name).await_notes().finish():
        there, back = trips(note)
        assert there >= 2e6 and back >= 30e6, note


def test_jitter_loss_and_duplicates():
    dice = random.Random(1)
    reference()
    name = relay(PORT + 1, lambda _: [dice.expovariate(200)
                                      for _ in range(dice.choice([0, 1, 1, 1, 2]))])
    Recorder("asker", name).await_notes(6).finish()


def test_a_reference_that_is_late_restarts_and_ends_first():
    name = f"10.0.0.1:{PORT}"
    asker = Recorder("asker", name, other_host())
    epochs = []
    for log in "first", "second":
        time.sleep(0.2)
        server = reference(log, name)
        epochs += eventually(server.epochs)
        asker.await_notes(1, epochs[-1])
        server.finish()
    assert {note["epoch"] for note in asker.finish()} == set(epochs)


def test_a_task_takes_over_from_another():
    first = reference()
    second = Recorder("second").await_notes(1)
    first.finish()
    epoch, = eventually(second.epochs)
    Recorder("third").await_notes(1, epoch).finish()
    second.finish()


def test_a_reference_that_never_answers_is_reported():
    said, = Recorder("asker", f"10.0.0.1:{PORT}", other_host()).end()
    assert f"the reference 10.0.0.1:{PORT} never answered: " in said, said


def test_a_log_that_replaces_a_deleted_one_repeats_the_origin():
    server = reference()
    epochs = eventually(server.epochs)
    os.remove(server.log)
    assert eventually(server.epochs) == epochs
    assert dump(server.log)["origin"]["reference"] == LOCAL


def test_only_whole_requests_are_answered_and_never_with_more():
    reference()
    sock = udp()
    sock.settimeout(DEADLINE)
    sock.connect(("127.0.0.1", PORT))
    for data in [b"", bytes(Packet(transmit=1))[:47],
                 *(bytes(Packet(first)) for first in (0x24, 0x21, 0x26, 0x17, 0x03, 0x2b))]:
        sock.send(data)
    for cookie, (first, padding) in enumerate([(0x23, 0), (0x1b, 20), (0x23, 9000)], 2):
        sock.send(bytes(Packet(first, transmit=cookie)) + bytes(padding))
        reply = Packet.parse(sock.recv(10000))
        assert (reply.first, reply.origin) == (first + 1, cookie), reply
    assert (reply.stratum, reply.dispersion >> 16) == (15, 8)


def test_the_interleaved_mode_gives_the_kernels_stamp():
    reference()
    sock = udp()
    sock.settimeout(DEADLINE)
    sock.connect(("127.0.0.1", PORT))

    def is_refined():
        sock.send(bytes(Packet(transmit=1)))
        first = Packet.parse(sock.recv(48))
        sock.send(bytes(Packet(origin=first.receive, receive=2, transmit=3)))
        second = Packet.parse(sock.recv(48))
        assert second.origin == 2 and first.transmit <= second.transmit < second.receive
        return second.transmit > first.transmit

    eventually(is_refined)


def mock_time(shift=0):
    ns = time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW) + MOCK_EPOCH + shift
    return ((ns + 2208988800 * 10**9 << 32) // 10**9) % 2**64


def mock(answer):
    """A server in the basic mode. answer(reply, send) sends what it likes."""
    sock, requests = udp(PORT), []

    def run():
        while True:
            data, peer = sock.recvfrom(512)
            requests.append(Packet.parse(data))
            answer(Packet(0x24, 2, 0, -29, origin=requests[-1].transmit, receive=mock_time(),
                          transmit=mock_time()),
                   lambda packet, by=sock: by.sendto(bytes(packet), peer))

    in_background(run)
    return requests


def test_forged_and_replayed_replies_are_ignored():
    stranger, old = udp(), []

    def answer(reply, send):
        wrong = reply._replace(receive=mock_time(10**9), transmit=mock_time(10**9))
        for packet in [*old[-2:], wrong._replace(origin=0), wrong._replace(first=0x25),
                       wrong._replace(origin=reply.origin ^ 1), bytes(wrong)[:47],
                       wrong._replace(origin=1, stratum=0, id=b"DENY")]:
            send(packet)
        send(wrong, stranger)
        send(reply)
        send(wrong)
        old.append(reply)

    requests = mock(answer)
    notes = Recorder("asker").await_notes().finish(MOCK_EPOCH)
    assert not any(note["epoch"] for note in notes)
    cookies = [request.transmit >> 32 for request in requests]
    assert len(set(cookies)) == len(cookies) and cookies != sorted(cookies)


def test_a_servers_precision_widens_the_bound():
    mock(lambda reply, send: send(reply._replace(precision=-8, receive=reply.receive >> 24 << 24,
                                                 transmit=reply.transmit | 2**24 - 1)))
    Recorder("asker").await_notes().finish(MOCK_EPOCH)


def test_an_unsynchronised_server_is_not_used():
    faults = [{"first": 0xe4}, {"stratum": 0}, {"stratum": 16}, {"precision": 127}]
    requests = mock(lambda reply, send: send(reply._replace(**faults[len(requests) % 4])))
    asker = Recorder("asker")
    eventually(lambda: len(requests) > 5)
    assert "not synchronised" in asker.end()[0] and not asker.notes()


def kiss(code):
    requests = mock(lambda reply, send: send(reply._replace(first=0xe4, stratum=0, id=code)))
    asker = Recorder("asker")
    eventually(lambda: requests)
    time.sleep(1)
    before = len(requests)
    time.sleep(1.7)
    return asker.end()[0], len(requests) - before


def test_a_server_can_deny_access():
    said, count = kiss(b"DENY")
    assert "denies access" in said and count == 0, (said, count)


def test_a_server_can_limit_the_rate():
    said, count = kiss(b"RATE")
    assert "limits the rate" in said and count <= 1, (said, count)


def test_the_command_inherits_nothing():
    def state(*options):
        return subprocess.check_output(
            [RAWCLOCK, "record", "--chrony=0", *options, "-fo", "log", "sh", "-c",
             "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd"],
            stderr=subprocess.DEVNULL)

    assert state("--reference", LOCAL) == state()


def test_no_socket_is_opened_without_the_option():
    sh(f"strace -fo calls -e trace=socket {RAWCLOCK} record --chrony=0 -o %h true 2>/dev/null")
    with open("calls") as calls:
        assert "socket(" not in calls.read()


main(globals())
