# SPDX-License-Identifier: GPL-2.0-only
# In a guest: a Kubernetes cluster of one node, which reaches nothing outside.
# shellcheck shell=sh disable=SC2154 # shim.sh sets the variables

# kubectl exec needs the node to have an address that is not 127.0.0.1.
NODE_IP=10.99.0.1
export KUBECONFIG=/etc/kubeconfig

# daemon NAME COMMAND...
daemon() {
	log=/tmp/$1.log
	shift
	"$@" >"$log" 2>&1 &
}

# need NAME COMMAND...: wait until COMMAND succeeds, or give up with NAME's log.
need() {
	log=/tmp/$1.log
	shift
	eventually "$@" && return
	tap_diag "$(tail -n 30 "$log" | cut -c 1-400)"
	echo "Bail out! no success with: $*"
	exit 1
}

# It is in a time namespace, or its containers would need no shim.
start_containerd() {
	mkdir -p /etc/containerd /etc/cni/net.d
	cat >/etc/cni/net.d/ptp.conflist <<-END
	{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "ptp",
	 "ipam": {"type": "host-local", "subnet": "10.98.0.0/24"}}]}
	END
	cat - packaging/kubernetes/containerd*.toml >/etc/containerd/config.toml <<-END
	version = 2
	[plugins."io.containerd.grpc.v1.cri"]
	sandbox_image = "localhost/pause:1"
	[plugins."io.containerd.grpc.v1.cri".cni]
	bin_dir = "/opt/cni/bin"
	[plugins."io.containerd.grpc.v1.cri".containerd]
	snapshotter = "native"
	[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
	runtime_type = "io.containerd.runc.v2"
	END

	# As NVIDIA's runtime does, this edits a container's spec and then runs runc.
	cat >/usr/bin/nvidia-container-runtime <<-'END'
	#!/bin/sh
	for word; do
		[ "${last-}" != --bundle ] || spec=$word/config.json
		last=$word
	done
	[ -z "${spec-}" ] || { jq '.process.env += ["OTHER_RUNTIME=yes"]' "$spec" >"$spec.new" &&
		mv "$spec.new" "$spec"; }
	exec runc "$@"
	END
	chmod +x /usr/bin/nvidia-container-runtime

	# `ctr oci spec` needs a daemon, which cannot have the handler until then.
	echo '{}' >/etc/containerd/rawclock.json
	containerd >/tmp/containerd.log 2>&1 &
	first=$!
	need containerd ctr version
	ctr oci spec | jq -f packaging/kubernetes/base-spec.jq >/etc/containerd/rawclock.json
	kill "$first"
	wait "$first"

	daemon containerd shifted containerd
	need containerd ctr version
	for archive in /pause.tar /plain.tar "$BUILD/rawclock-image.tar"; do
		need containerd ctr -n k8s.io images import --snapshotter native "$archive"
	done
}

start_api() {
	echo 'secret,admin,1,system:masters' >/etc/tokens
	cat >"$KUBECONFIG" <<-END
	{"apiVersion": "v1", "kind": "Config", "current-context": "test",
	 "clusters": [{"name": "test", "cluster":
	  {"server": "https://127.0.0.1:6443", "insecure-skip-tls-verify": true}}],
	 "users": [{"name": "admin", "user": {"token": "secret"}}],
	 "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}]}
	END
	daemon etcd etcd --data-dir /var/etcd --heartbeat-interval 500 --election-timeout 2500 \
		--listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
	# Under emulation, the server may time out while it starts.
	daemon api until_it_lasts kube-apiserver --etcd-servers http://127.0.0.1:2379 \
		--advertise-address $NODE_IP --token-auth-file /etc/tokens --allow-privileged \
		--service-cluster-ip-range 10.97.0.0/24 --service-account-issuer test \
		--service-account-key-file /accounts.key \
		--service-account-signing-key-file /accounts.key \
		--disable-admission-plugins ServiceAccount --enable-priority-and-fairness=false \
		--kubelet-preferred-address-types InternalIP
}

until_it_lasts() {
	until "$@"; do
		sleep 1
	done
}

start_kubelet() {
	cat >/etc/kubelet.yaml <<-END
	apiVersion: kubelet.config.k8s.io/v1beta1
	kind: KubeletConfiguration
	authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
	authorization: {mode: AlwaysAllow}
	cgroupsPerQOS: false
	enforceNodeAllocatable: []
	localStorageCapacityIsolation: false
	makeIPTablesUtilChains: false
	resolvConf: ""
	END
	daemon kubelet kubelet --config /etc/kubelet.yaml --kubeconfig "$KUBECONFIG" \
		--node-ip $NODE_IP
}

start_cluster() {
	hostname node
	printf '127.0.0.1 localhost\n%s node\n' $NODE_IP >/etc/hosts
	: >/etc/resolv.conf
	ip address add $NODE_IP/32 dev lo
	mount -t tmpfs -o nosuid,nodev,noexec,mode=755 tmpfs /run
	mount --make-rshared /

	start_api
	start_containerd
	need api kubectl get --raw /readyz
	start_kubelet
	daemon scheduler until_it_lasts kube-scheduler --kubeconfig "$KUBECONFIG" \
		--leader-elect=false --secure-port 0
	daemon controllers until_it_lasts kube-controller-manager --kubeconfig "$KUBECONFIG" \
		--leader-elect=false --secure-port 0 --controllers daemonset,persistentvolume-binder
	need kubelet kubectl wait --for condition=Ready node/node --timeout 120s
	# The controller that would do this is left out, to save time.
	kubectl taint node node node.kubernetes.io/not-ready- >/dev/null
}
