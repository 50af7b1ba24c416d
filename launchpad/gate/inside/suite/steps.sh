# steps.sh COUNT: runs a suite's steps as the entry. Each step's output lies between two lines with
# a mark that the entry cannot read.
cd /work
read -r mark </out/mark
mkdir /out/results
suite=/tools/suite

# Reporters write to a pipe, so that no result can be taken back once it is given.
mkfifo -m 622 /tools/records
exec 4<>/tools/records
cat /tools/records 4>&- >/out/results/records &

unpack() { [ ! -f "$1" ] || as-entry tar -x -f "$1" --touch --no-same-owner; }

# A file's change time cannot be set back.
list_changed_tests() {
  xargs -0r sh -c 'find "$@" -maxdepth 0 -cnewer /tools/began -print0' - <$suite/watched
}

keep_junit_reports() {
  find /work /tmp -name node_modules -prune -o -type f -name '*.xml' -cnewer /tools/began -print |
    head -n 1000 | while read -r path; do
    count=$((${count:-0} + 1))
    as-entry head -c 8M "$path" >"/out/results/$step-$count.xml"
  done
}

step=0
while [ $step -lt "$1" ]; do
  unpack $suite/$step-planted.tar
  touch /tools/began
  echo "$mark begin $step"
  as-entry sh $suite/$step.sh 2>&1 4>&-
  printf '\n%s end %s\n' "$mark" $?
  list_changed_tests >>/out/results/changed 2>/dev/null
  grep -q "\"step\": *\"$step\"" /out/results/records || keep_junit_reports
  unpack $suite/$step-originals.tar
  [ ! -s $suite/$step-added ] || as-entry xargs -0 rm -f <$suite/$step-added
  step=$((step + 1))
done
exec 4>&-
wait
