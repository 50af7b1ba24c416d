# Downloading comes first and follows no dependency, so that it reaches the registry alone, and so
# that a registry's fault cannot be taken for a package's, or drop an optional package unnoticed.
set -e
export npm_config_ignore_scripts=true npm_config_git=false npm_config_update_notifier=false
export npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=2000
registry=${npm_config_registry:-$(npm config get registry)}
node tarballs.cjs "$registry" >/tmp/tarballs
# From version 12 npm refuses a URL unless it is allowed. These are all on the registry.
npm_config_allow_remote=all xargs -r npm cache add </tmp/tarballs || exit 75
npm ci --offline --no-audit --no-fund
mkdir -p node_modules
