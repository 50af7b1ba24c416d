# Copies the lock's crates to /deps/crates, and reports the lock. No crate is built.
export CARGO_HOME=/tmp/cargo CARGO_NET_RETRY=2
mkdir -p /tmp/cargo /deps/cargo /deps/crates /deps/rust
# The toolchain itself, since rustup would try to download the one that a project's file names.
ln -s "$(rustc --print sysroot)/bin" /deps/rust/bin
replace_with() { printf '[source.crates-io]\nreplace-with = "ours"\n[source.ours]\n%s\n' "$1"; }
if [ -n "$LAUNCHPAD_CARGO_INDEX" ]; then
  replace_with "registry = \"$LAUNCHPAD_CARGO_INDEX\"" >/tmp/cargo/config.toml
fi
cargo vendor --respect-source-config --versioned-dirs /deps/crates >/dev/null
mkdir -p /deps/crates
replace_with 'directory = "/deps/crates"' >/deps/cargo/config.toml
touch Cargo.lock # A lock that is the pod's must stay in the layer.
cat Cargo.lock >/deps/facts
