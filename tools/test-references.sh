# Other people's work that the tests are held against: GitHub's own description of its API,
# actionlint, Docker Compose, a TLS proxy (Caddy) and an S3 server (rclone). Sourced by ./dev.

fetch_api_description() {
  local archive
  archive=$(cd "$1" && npm pack --silent @octokit/openapi@24.0.0)
  # Of its 400 MB, one file is needed.
  tar -xzf "$1/$archive" -C "$1" --strip-components=2 package/generated/api.github.com.json
  rm "$1/$archive"
}

find_api_description() {
  local folder=$venv/references
  mkdir -p "$folder"
  once_for "$folder/.description.done" 24.0.0 fetch_api_description "$folder"
  export HOTPOD_TEST_GITHUB_API=$folder/api.github.com.json
}

# Debian lacks these, or would start them as services. Without micromamba, their tests skip.
find_reference_programs() {
  local folder=$venv/references programs=('actionlint=1.7' 'caddy=2' 'docker-compose>=2' 'rclone>=1.68')
  if command -v micromamba >/dev/null; then
    once_for "$folder/.programs.done" "${programs[*]}" \
      micromamba create --yes --quiet --prefix "$folder/programs" -c conda-forge "${programs[@]}"
    PATH=$PATH:$folder/programs/bin
  fi
}
