# Finds and installs the programs that ./dev needs. Sourced by ./dev.

# The system's Python comes first, since it is built with optimisations that pyenv leaves out.
find_python() {
  local python
  for python in /usr/bin/python3 python3 python3.13 python3.12 python3.11; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  return 1
}

# Debian keeps PostgreSQL's server programs off PATH.
find_postgresql() {
  local initdb
  initdb=$({ ls /usr/lib/postgresql/*/bin/initdb || command -v initdb; } 2>/dev/null | tail -n 1)
  [[ -n $initdb ]] && dirname "$initdb"
}

is_installed() {
  case $1 in
    venv) find_python ;;
    postgresql) find_postgresql ;;
    redis) command -v redis-server ;;
    node) command -v node && command -v npm ;;
    bubblewrap) [[ $(uname) != Linux ]] || command -v bwrap ;;
    # The tests that use these five need root, and skip without it.
    docker) [[ $EUID != 0 ]] || command -v dockerd ;;
    podman) [[ $EUID != 0 ]] || command -v podman ;;
    chromium) [[ $EUID != 0 ]] || { command -v chromium && command -v chromium-headless-shell; } ;;
    firefox) [[ $EUID != 0 ]] || command -v firefox-esr || command -v firefox ;;
    pgbouncer) [[ $EUID != 0 ]] || command -v pgbouncer ;;
    *) command -v "$1" ;;
  esac >/dev/null
}

package_names() {
  case $(uname):$1 in
    Darwin:venv) echo python ;;
    Darwin:eatmydata) echo libeatmydata ;;
    Darwin:cargo) echo rust ;;
    Darwin:*) echo "$1" ;;
    *:venv) echo python3 python3-venv ;;
    *:redis) echo redis-server ;;
    *:node) command -v node >/dev/null && echo npm || echo nodejs npm ;;
    *:docker) echo docker.io ;;
    *:chromium) echo chromium chromium-headless-shell ;;
    *:firefox) echo firefox-esr ;;
    *:go) echo golang-go ;;
    *) echo "$1" ;;
  esac
}

need_system_packages() {
  local need missing=() as_root=()
  for need in "$@"; do
    is_installed "$need" || missing+=($(package_names "$need"))
  done
  [[ ${#missing[@]} != 0 ]] || return 0

  [[ $EUID == 0 ]] || as_root=(sudo -n)
  if command -v apt-get >/dev/null && "${as_root[@]}" true 2>/dev/null; then
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
  else
    local install="sudo apt-get install"
    [[ $(uname) != Darwin ]] || install="brew install"
    echo "Some programs are missing (Python must be 3.11 or later). To install them, run:" >&2
    echo "  $install ${missing[*]}" >&2
    return 2
  fi
}
