# Installs pnpm or yarn. Its own install script is its maker's, and puts its program in place.
mkdir /deps/manager
cd /deps/manager
export npm_config_fetch_retry_mintimeout=500 npm_config_fetch_retry_maxtimeout=2000
npm install --prefix=. --no-save --no-audit --no-fund --ignore-scripts "$PACKAGE"
rm -f node_modules/.package-lock.json
[ ! -f node_modules/pnpm/install.js ] || (cd node_modules/pnpm && node install.js)
