# SPDX-License-Identifier: MIT
# ctr oci spec | jq -f base-spec.jq >/etc/containerd/rawclock.json

def bind(from; to):
  {source: from, destination: to, type: "bind", options: ["bind", "ro", "nosuid", "nodev"]};

.mounts += [
  bind("/run/rawclock"; "/run/rawclock"),
  bind("/run/rawclock-node/opt"; "/opt/rawclock"),
  bind("/run/rawclock-node/opt/ld.so.preload"; "/etc/ld.so.preload")
]
# ctr allows 1,024 open files. Other pods inherit containerd's own limit.
| del(.process.rlimits)
