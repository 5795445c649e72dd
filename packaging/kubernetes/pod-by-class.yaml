# SPDX-License-Identifier: MIT
# A Restricted pod that gets the host's raw clock from runtime-class.yaml.
# All that rawclock adds to it is the runtimeClassName.
apiVersion: v1
kind: Pod
metadata:
  name: by-class
spec:
  runtimeClassName: rawclock
  securityContext:
    runAsNonRoot: true
    runAsUser: 65534
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: main
      image: debian:12
      command: [sleep, infinity]
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
