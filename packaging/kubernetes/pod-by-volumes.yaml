# SPDX-License-Identifier: MIT
# A Restricted pod that gets the host's raw clock from volumes.yaml.
# All that rawclock adds to it are the volumeMounts and the volumes.
apiVersion: v1
kind: Pod
metadata:
  name: by-volumes
spec:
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
      volumeMounts:
        - name: rawclock-page
          mountPath: /run/rawclock
          readOnly: true
        - name: rawclock-files
          mountPath: /opt/rawclock
          readOnly: true
        - name: rawclock-preload
          mountPath: /etc/ld.so.preload
          subPath: ld.so.preload
  volumes:
    - name: rawclock-page
      persistentVolumeClaim:
        claimName: rawclock.page
        readOnly: true
    - name: rawclock-files
      persistentVolumeClaim:
        claimName: rawclock.files
        readOnly: true
    - name: rawclock-preload
      configMap:
        name: rawclock
