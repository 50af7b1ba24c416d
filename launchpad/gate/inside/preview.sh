# Builds an entry's product, and then runs the pod's examples on it, in order.
#
#   preview.sh PRELUDE BUILD SECONDS BYTES EXAMPLE...
#
# Example N leaves the first BYTES of its output in /out/N, and its exit code in /out/N.code.
prelude=$1 build=$2 seconds=$3 bytes=$4 number=0
shift 4
as-entry /bin/sh -c "$prelude$build" || exit
for example; do
  as-entry timeout -k 1 "$seconds" /bin/sh -c "$prelude$example" >/out/$number 2>&1
  code=$?
  truncate -s "<$bytes" /out/$number
  echo $code >/out/$number.code
  number=$((number + 1))
done
