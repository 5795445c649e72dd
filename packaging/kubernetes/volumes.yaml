# SPDX-License-Identifier: MIT
# Lets the pods of one namespace mount what daemonset.yaml puts on their node.
# Replace NAMESPACE with its name.
#
# Kubernetes does not enforce ReadOnlyMany. Without this policy, a pod that runs
# as root could replace the shim that all other pods of its node load. The claims
# have no hyphen in their names, so no ephemeral volume can stand for one.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rawclock-read-only
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  validations:
    - message: rawclock's claims must be used with readOnly set to true
      expression: >-
        !has(object.spec.volumes) || object.spec.volumes.all(v,
        !has(v.persistentVolumeClaim) ||
        !(v.persistentVolumeClaim.claimName in ['rawclock.page', 'rawclock.files']) ||
        (has(v.persistentVolumeClaim.readOnly) && v.persistentVolumeClaim.readOnly))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rawclock-read-only
spec:
  policyName: rawclock-read-only
  validationActions: [Deny]
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: rawclock.page.NAMESPACE
spec:
  hostPath:
    path: /run/rawclock
    type: Directory
  claimRef:
    namespace: NAMESPACE
    name: rawclock.page
  accessModes: [ReadOnlyMany]
  capacity:
    storage: 1Mi
  persistentVolumeReclaimPolicy: Retain
  storageClassName: ""
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  namespace: NAMESPACE
  name: rawclock.page
spec:
  volumeName: rawclock.page.NAMESPACE
  accessModes: [ReadOnlyMany]
  resources:
    requests:
      storage: 1Mi
  storageClassName: ""
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: rawclock.files.NAMESPACE
spec:
  hostPath:
    path: /run/rawclock-node/opt
    type: Directory
  claimRef:
    namespace: NAMESPACE
    name: rawclock.files
  accessModes: [ReadOnlyMany]
  capacity:
    storage: 1Mi
  persistentVolumeReclaimPolicy: Retain
  storageClassName: ""
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  namespace: NAMESPACE
  name: rawclock.files
spec:
  volumeName: rawclock.files.NAMESPACE
  accessModes: [ReadOnlyMany]
  resources:
    requests:
      storage: 1Mi
  storageClassName: ""
---
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: NAMESPACE
  name: rawclock
data:
  # This hides an image's own /etc/ld.so.preload, so add that file's lines here.
  ld.so.preload: |
    /opt/rawclock/lib/librawclock-preload.so
