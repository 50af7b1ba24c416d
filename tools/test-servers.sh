# Private servers for one run of the tests, reached by sockets in a temporary folder.
# Sourced by ./dev.

# initdb refuses to run as root.
as_database_owner() {
  if [[ $EUID == 0 ]]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

start_postgresql() {
  local folder=$servers/postgresql bin
  bin=$(find_postgresql)
  mkdir -m 700 "$folder"
  [[ $EUID != 0 ]] || chown nobody "$folder"
  as_database_owner "$bin/initdb" --pgdata="$folder/data" --username=hotpod --auth=trust \
    --encoding=UTF8 --locale=C --no-sync >/dev/null
  as_database_owner "$bin/pg_ctl" start --silent --wait --pgdata="$folder/data" --log="$folder/log" \
    --options="-k $folder -c listen_addresses='' -c fsync=${fsync:-off} -c max_connections=200"
  export HOTPOD_TEST_POSTGRESQL=$folder
}

start_redis() {
  mkdir -m 700 "$servers/redis"
  export HOTPOD_TEST_REDIS=$servers/redis/socket
  redis-server --port 0 --unixsocket "$HOTPOD_TEST_REDIS" --save '' >"$servers/redis/log" &
  redis_pid=$!
}

# The tests make thousands of small repositories, which cost a tenth less in memory.
keep_test_files_in_memory() {
  local free_gib
  free_gib=$(awk '/^MemAvailable/ { print int($2 / 2^20) }' /proc/meminfo 2>/dev/null) || true
  ((EUID == 0 && free_gib >= 16)) && mkdir "$servers/t" || return 0
  mount -t tmpfs -o mode=1777 tmpfs "$servers/t" 2>/dev/null || return 0
  export TMPDIR=$servers/t
  PYTEST_ADDOPTS="--basetemp=$TMPDIR/p ${PYTEST_ADDOPTS:-}" # Short, for the sockets in it.
}

stop_test_servers() {
  [[ -z ${redis_pid:-} ]] || kill "$redis_pid"
  [[ -z ${HOTPOD_TEST_POSTGRESQL:-} ]] || as_database_owner "$(find_postgresql)/pg_ctl" stop \
    --silent --mode=immediate --pgdata="$HOTPOD_TEST_POSTGRESQL/data"
  stop_docker
  [[ ${TMPDIR:-} != "$servers/t" ]] || umount --lazy "$TMPDIR"
  rm -rf "$servers"
}

start_test_servers() {
  unset HOTPOD_TEST_POSTGRESQL HOTPOD_TEST_DOCKER
  servers=$(mktemp -d /tmp/hotpod-test.XXXXXX) # Short: a socket's path is limited to 100 bytes.
  chmod 711 "$servers"
  trap stop_test_servers EXIT
  start_redis
  start_postgresql
}
