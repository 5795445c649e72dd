# SPDX-License-Identifier: MIT
# For the nodes that have the handler of containerd.toml, and the label below.
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: rawclock
handler: rawclock
scheduling:
  nodeSelector:
    rawclock.io/handler: "true"
