# Installs the lock's packages, and runs no script. A lock that is missing, or that lacks a package,
# is completed.
mkdir /tmp/bin
ln -s /bin/false /tmp/bin/git # A git dependency would be built on the spot.
export PATH=/tmp/bin:$PATH npm_config_ignore_scripts=true
export npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=2000
registry=${npm_config_registry:-$(npm config get registry)}
export REGISTRY=${registry%/}/
[ ! -f "$LOCK" ] || node /tmp/node-facts.cjs registry

# Only at this level does npm say that it gave up on a package. The other requests are noise.
run_npm() {
  npm --no-audit --no-fund --loglevel=http --cache=/deps/cache "$@" >/tmp/log 2>&1 && code=0 || code=$?
  grep -Ev '^npm http (cache|fetch GET [23])' /tmp/log || true
  return $code
}

case $MANAGER in
  npm)
    { [ -f "$LOCK" ] && run_npm ci; } ||
      run_npm install --before="$CUTOFF" || run_npm install --legacy-peer-deps
    ;;
  pnpm)
    pnpm="pnpm install --ignore-scripts --ignore-pnpmfile --store-dir=/work/.cache --registry=$REGISTRY"
    $pnpm --frozen-lockfile || $pnpm --no-frozen-lockfile
    ;;
  yarn)
    YARN_REGISTRY=$REGISTRY yarn install --ignore-scripts --non-interactive --no-progress \
      --cache-folder=/deps/cache --verbose >/tmp/log 2>&1 && code=0 || code=$?
    # Only at this level does yarn name the request that failed.
    sed -E '/^verbose /{/status code (5..|429)/!d}' /tmp/log
    [ "$code" = 0 ] || exit "$code"
    ;;
  berry)
    export YARN_NPM_REGISTRY_SERVER=${REGISTRY%/} YARN_GLOBAL_FOLDER=/deps/cache
    export YARN_ENABLE_IMMUTABLE_INSTALLS=0 YARN_ENABLE_SCRIPTS=0 YARN_UNSAFE_HTTP_WHITELIST='*'
    export YARN_HTTPS_PROXY=$https_proxy YARN_HTTP_PROXY=$http_proxy
    [ -n "$https_proxy" ] || unset YARN_HTTPS_PROXY
    [ -n "$http_proxy" ] || unset YARN_HTTP_PROXY
    touch yarn.lock
    yarn install --mode=skip-build
    ;;
esac
node /tmp/node-facts.cjs report >/deps/facts
[ "$MANAGER" = berry ] || rm -f "$LOCK"
# These name the registry, whose address can hold a password.
rm -rf /deps/cache /work/.cache node_modules/.package-lock.json node_modules/.yarn-integrity \
  node_modules/.modules.yaml node_modules/.pnpm/lock.yaml
