# A private Docker Engine for one run of the tests. Sourced by ./dev.
# It has a network namespace of its own, so it cannot disturb the machine's network or engine.

start_docker() {
  [[ $EUID == 0 ]] && command -v dockerd >/dev/null || return 0
  local folder=$servers/docker
  mkdir -m 700 "$folder"
  echo '{}' >"$folder/daemon.json"
  # With mounts and a /run of its own, it leaves none behind and finds no other containerd.
  # setsid: Ctrl-C must reach the tests first, which still have containers to remove.
  setsid unshare --net --mount sh -c 'mount -t tmpfs tmpfs /run && exec "$@"' - \
    dockerd --config-file="$folder/daemon.json" \
    --host="unix://$folder/socket" --data-root="$folder/data" --exec-root="$folder/run" \
    --pidfile="$folder/pid" --bridge=none --iptables=false --ip-forward=false \
    >"$folder/log" 2>&1 &
  docker_pid=$! # Tests wait for it when they need it.
  export HOTPOD_TEST_DOCKER=$folder
}

stop_docker() {
  [[ -n ${docker_pid:-} ]] || return 0
  kill "$docker_pid" 2>/dev/null || true
  wait "$docker_pid" || true
}
