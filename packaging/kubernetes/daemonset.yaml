# SPDX-License-Identifier: MIT
# Gives each node the page in /run/rawclock, and the command and the shim in
# /run/rawclock-node/opt. Replace IMAGE with the name of what `make image` built.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rawclock
  namespace: kube-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: rawclock
  # The new pod takes the page over, and the old one stands by until it has.
  updateStrategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rawclock
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      priorityClassName: system-node-critical
      automountServiceAccountToken: false
      initContainers:
        - name: mount
          image: IMAGE
          command: [rawclock-node, mount]
          securityContext:
            privileged: true
          volumeMounts:
            - name: page
              mountPath: /run/rawclock
              mountPropagation: Bidirectional
            - name: files
              mountPath: /run/rawclock-node
              mountPropagation: Bidirectional
      containers:
        - name: publish
          image: IMAGE
          command: [rawclock-node, publish]
          readinessProbe:
            exec:
              command: [rawclock-node, ready]
            timeoutSeconds: 10
          # No CPU limit: a publisher that is throttled renews its lease late.
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [PERFMON] # for perf's clock; the others need nothing
            # SELinux lets no confined container write the node's /run.
            seLinuxOptions:
              type: spc_t
          volumeMounts:
            - name: page
              mountPath: /run/rawclock
            - name: files
              mountPath: /run/rawclock-node
      volumes:
        - name: page
          hostPath:
            path: /run/rawclock
            type: DirectoryOrCreate
        - name: files
          hostPath:
            path: /run/rawclock-node
            type: DirectoryOrCreate
