# The first program in every sandbox: unpacks the files, runs one command, and reports.
#
#   supervise.sh CPUS PLACE collect FOLDER PATHS SECONDS COMMAND...   its output is the log
#   supervise.sh CPUS PLACE attach COMMAND...                         it has the caller's streams
#
# It keeps to CPUS of the machine's CPUs, and PLACE chooses which.
# Standard input brings archives, each after a line "SIZE FOLDER TIMES [WRAPPER]", then "run".
# It then stays open for as long as the caller lives.
# Standard output says "ready" (all before it is the machine's doing), then "started". With
# `collect`, it goes on with a line "exit CODE [LIMIT...]" and an archive of PATHS, or with "late".

# `kill -1` below is safe only in a process space of our own. A parent outside it shows as 0.
[ "$PPID" -le 1 ] || exit 1

unpack() {
  [ "$times" = kept ] && touch= || touch=--touch
  dd bs=1M count="$size" iflag=count_bytes,fullblock status=none |
    $wrapper tar -x -f - -C "$folder" $touch --record-size=1M --read-full-records \
      --ignore-zeros --no-same-owner --no-same-permissions >&2
}

end_with_the_caller() {
  while read -r _; do :; done
  kill -9 -1
}

# Standard input comes in pieces, each after a line with its size. Size 0 ends it.
pass_input() {
  while read -r size && [ "$size" != 0 ]; do head -c "$size" || cat >/dev/null; done
}

name_the_limits_reached() {
  # Podman may not say that it killed a process for its memory.
  for events in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
    [ -r $events ] && while read -r name count; do
      [ "$name" = oom_kill ] && [ "$count" != 0 ] && echo memory_limit
    done <$events
  done
  for events in /sys/fs/cgroup/pids.events /sys/fs/cgroup/pids/pids.events; do
    [ -r $events ] && read -r _ count <$events && [ "$count" != 0 ] && echo process_limit
  done
  for free in $(stat -f -c %a /work /deps /tmp /out /dev/shm); do
    [ "$free" = 0 ] && echo disk_limit
  done
}

keep_to_cpus() {
  wanted=$1 place=$2
  while read -r name ranges && [ "$name" != Cpus_allowed_list: ]; do :; done </proc/self/status
  set --
  IFS=,
  for range in ${ranges:-0}; do
    cpu=${range%-*}
    while [ "$cpu" -le "${range#*-}" ]; do set -- "$@" "$cpu" && cpu=$((cpu + 1)); done
  done
  if [ $# -gt "$wanted" ]; then
    shift $((place % ($# / wanted) * wanted))
    left=$#
    for cpu; do [ $(($# - left)) -lt "$wanted" ] && set -- "$@" "$cpu"; done
    shift $left
    taskset -p -c "$*" $$ >/dev/null 2>&1
  fi
  echo "$*" >/launchpad/cpus
  export PYTHON_CPU_COUNT=$#
  unset IFS
}

# Each Python gets a stand-in, which sends a start with -I through isolate.py.
pin_python() {
  export PYTHONHASHSEED=0 PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}/launchpad/python"
  for name in python3 python; do
    python=$(command -v $name) || continue
    printf '%s\n' '#!/bin/sh' "python='$python'" \
      'case $* in -*I*) set -- -I -S /launchpad/python/isolate.py "$python" "$@" ;; esac' \
      'exec "$python" "$@"' >/launchpad/bin/$name
  done
  chmod 755 /launchpad/bin/*
}

umask 022
ulimit -S -s 8192 2>/dev/null
ulimit -S -n 65536 2>/dev/null || ulimit -S -n "$(ulimit -H -n)"
keep_to_cpus "$1" "$2"
shift 2
read -r size folder times wrapper && unpack && /launchpad/bin/as-entry true || exit 1
pin_python
echo ready
while read -r size folder times wrapper || exit 1; [ "$size" != run ]; do
  unpack || exit 1
done
cd /work || exit 1
exec 3<&0 </dev/null
tools=/tools/node_modules/.bin:/launchpad/bin:/tools/.python-packages/bin
echo started

if [ "$1" = attach ]; then
  shift
  mkfifo -m 600 /out/input
  { pass_input >/out/input; end_with_the_caller; } <&3 >/dev/null 2>&1 &
  PATH=$tools:$PATH "$@" </out/input 3<&-
  exit
fi

folder=$2 paths=$3 seconds=$4
shift 4
# The caller keeps the time too, but it may be stopped.
{ sleep "$seconds" && echo late && kill -9 -1; } 2>/dev/null 3<&- &
end_with_the_caller <&3 >/dev/null 2>&1 &
PATH=$tools:$PATH "$@" >&2 3<&-
code=$?
# Nothing may still be running when the report is read.
kill -9 -1 2>/dev/null
wait
while kill -9 -1 2>/dev/null; do :; done
echo exit $code $(name_the_limits_reached)
tar -c -f - -C "$folder" --sort=name --sparse --hard-dereference --ignore-failed-read \
  $paths 2>/dev/null
