# layer.sh SCRIPT [FIND TESTS...]: runs the script as the entry, and lists the files that it wrote.
# Files of the project that match the tests for `find` are not listed.
script=$1
shift
touch /tools/began /tools/written
sleep 0.02 # File times are coarser than the clock.
as-entry /bin/sh -ec "unset PYTHONPATH; : >/deps/facts; $script" || exit
cd /
new="-cnewer /tools/began -print0"
{
  printf 'deps/facts\0'
  find deps -mindepth 1 ! -path deps/facts $new
  find /work -mindepth 1 -name node_modules -prune -exec sh -c "find \"\$@\" $new" - {} + \
    -o \( -path /work/.launchpad "$@" \) -prune -o $new
} >/tools/written
