# SPDX-License-Identifier: MIT
# A pod that gets the host's raw clock, on a node with rawclock installed.
# Its command is `rawclock check`: put your own in its place.
apiVersion: v1
kind: Pod
metadata:
  name: rawclock-check
spec:
  runtimeClassName: gvisor # leave out for the default runtime
  restartPolicy: Never
  containers:
    - name: main
      image: debian:12
      command: [/opt/rawclock/bin/rawclock, run, --]
      args: [/opt/rawclock/bin/rawclock, check]
      volumeMounts:
        - name: rawclock-page
          mountPath: /run/rawclock
          readOnly: true
        - name: rawclock-command
          mountPath: /opt/rawclock/bin/rawclock
          readOnly: true
        - name: rawclock-shim
          mountPath: /opt/rawclock/lib/librawclock-preload.so
          readOnly: true
  volumes:
    - name: rawclock-page
      hostPath:
        path: /run/rawclock
        type: Directory
    - name: rawclock-command
      hostPath:
        path: /usr/bin/rawclock
        type: File
    - name: rawclock-shim
      hostPath:
        # On arm64: aarch64-linux-gnu. After `make install`: your LIBDIR.
        path: /usr/lib/x86_64-linux-gnu/librawclock-preload.so
        type: File
