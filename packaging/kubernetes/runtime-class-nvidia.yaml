# SPDX-License-Identifier: MIT
# For the nodes that have the handler of containerd-nvidia.toml, and the label below.
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: nvidia-rawclock
handler: nvidia-rawclock
scheduling:
  nodeSelector:
    rawclock.io/nvidia-handler: "true"
