#!/bin/sh
# Stands first on PATH as node, python, go or cargo. Where that would start a test framework, it
# adds our reporter, however deep in the project's scripts the call is.
#
# It then exits with 0 if failed tests are all that went wrong: their names decide, and the
# project's next command must still run.
suite=/tools/suite
program=${0##*/}
path=:$PATH:
path=${path%%:$suite/bin:*}:${path#*:$suite/bin:}
path=${path#:} path=${path%:}
real=$(PATH=$path command -v "$program") || exit 127

record() {
  echo "{\"step\": \"$LAUNCHPAD_STEP\", \"status\": \"$1\", \"name\": \"$2\"}" >"$LAUNCHPAD_RECORDS"
}

framework=
[ -z "$LAUNCHPAD_RECORDS" ] || case $program:$1:$2 in
  go:test:*) framework=go ;;
  cargo:test:* | cargo:t:*) framework=cargo ;;
  python*:-m:pytest | python*:-m:unittest | python*:*manage.py:test | python*:[!-]*test*.py:*)
    PATH=$path exec "$real" $suite/python/launchpad_launch.py "$@"
    ;;
  python*:-m:coverage | python*:-m:*test* | python*:-m:nose*) ;;
  python*:-m:*) # With -m, a file of the entry's could stand in for an installed tool.
    for tool in /deps/venv/lib/*/site-packages/"$2" /deps/venv/lib/*/site-packages/"$2.py"; do
      [ ! -e "$tool" ] || exec "$real" $suite/python/launchpad_tool.py "$@"
    done
    ;;
  node:*)
    for arg; do
      case $arg in
        --test) framework=node:test ;;
        */vitest | */vitest.mjs) framework=vitest ;;
        */jest | */jest.js) framework=jest ;;
        */react-scripts | */react-scripts.js) [ "$2" != test ] || framework=jest ;;
        */mocha | */_mocha | */mocha.js) framework=mocha ;;
        */ava | */ava/cli.js | */ava/entrypoints/cli.*) framework=ava ;;
        */c8 | */c8.js | */nyc | */nyc.js) framework=coverage ;;
      esac
      [ -z "$framework" ] || break
    done
    ;;
esac
[ -n "$framework" ] || exec "$real" "$@"

# An entry's own tests do not run, so it could not meet a threshold of coverage. Stopping at the
# first failure would hide the other results. Our reporter takes the place of the project's.
skip=
for arg; do
  shift
  [ -z "$skip" ] || { skip=; continue; }
  case $framework:$arg in
    coverage:--100 | coverage:--check-coverage | [jv]*est:--coverage | *:--bail | *:--bail=*) ;;
    node:test:--test-reporter=* | node:test:--test-reporter-destination=* | mocha:--reporter=*) ;;
    node:test:--test-reporter | node:test:--test-reporter-destination) skip=1 ;;
    mocha:--reporter | mocha:-R) skip=1 ;;
    ava:--tap | ava:-t | ava:--fail-fast | ava:--verbose | ava:-v) ;;
    mocha:-b | go:-failfast | cargo:--no-fail-fast | cargo:-q | cargo:--quiet) ;;
    node:test:--test-coverage-lines* | node:test:--test-coverage-[bf]*) ;;
    coverage:*/c8 | coverage:*/c8.js | coverage:*/nyc | coverage:*/nyc.js)
      set -- "$@" "$arg" --check-coverage=false
      ;;
    *) set -- "$@" "$arg" ;;
  esac
done
case $framework in
  coverage) exec "$real" "$@" ;;
  vitest) set -- "$@" --reporter=$suite/vitest.mjs --coverage.enabled=false --bail=0 ;;
  jest) set -- "$@" --reporters=$suite/jest.cjs --coverage=false --no-bail ;;
  mocha) set -- "$@" --reporter=$suite/mocha.cjs --no-bail ;;
  ava) set -- "$@" --tap --no-fail-fast ;;
  node:test) set -- --test-reporter=$suite/node-test.mjs "$@" ;;
  go) shift && set -- test -json -count=1 "$@" ;;
  cargo) shift && set -- test --no-fail-fast "$@" ;;
esac

# A TestMain may check something only once every test has passed, which a planted test prevents.
# So the packages that have one run again. Go starts each package's tests in its folder.
test_main_fails() {
  grep -rqs --include='*_test.go' --exclude-dir=vendor '^func TestMain(' . || return
  shift
  set -- test -exec 'sh -c '\''! grep -qs "^func TestMain(" ./*_test.go || exec "$@"'\'' sh' "$@"
  LAUNCHPAD_UNPLANTED=1 "$real" "$@" >"$LAUNCHPAD_EXPLAINED.plain" 2>&1 && return 1
  ! grep -Eq '"Action":"fail".*"Test"|(build|setup) failed|panic: ' "$LAUNCHPAD_EXPLAINED.plain" &&
    grep -v '"Test"' "$LAUNCHPAD_EXPLAINED.plain"
}

record started "$framework"
export PATH="$path" LAUNCHPAD_EXPLAINED=/tmp/launchpad-$LAUNCHPAD_STEP-$$
case $framework in
  ava | go | cargo)
    { "$real" "$@" 2>&1; echo $? >"$LAUNCHPAD_EXPLAINED"; } | tee "$LAUNCHPAD_EXPLAINED.log"
    record finished
    [ $framework != go ] || ! test_main_fails "$@" || exit 1
    grep -Eq '^not ok|"Action":"fail"|^FAIL|^test result: FAILED' "$LAUNCHPAD_EXPLAINED.log" && exit 0
    exit "$(cat "$LAUNCHPAD_EXPLAINED")"
    ;;
  *) "$real" "$@" || { code=$?; [ -f "$LAUNCHPAD_EXPLAINED" ] || exit $code; } ;;
esac
