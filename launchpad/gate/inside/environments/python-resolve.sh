# Writes a pylock.toml to /deps/facts, or else uv's reasons. No package is built.
cd /tmp
unset UV_NO_CONFIG
resolve() {
  uv pip compile --quiet --config-file=uv.toml --python=python3 --no-header wanted.txt \
    --constraints=constraints.txt --overrides=overrides.txt "$@" 2>/deps/facts >/dev/null && return
  [ $? = 1 ] || { cat /deps/facts; exit 1; } # 1 says that there is no solution.
  return 1
}
lacks_a_wheel() { grep -q 'Wheels are required' /deps/facts; }

# The pins hold if they can. If an entry's new requirement rules them out, they are preferred.
for pins in pins.txt /dev/null; do
  for cutoff in "--exclude-newer=$CUTOFF" ""; do # Some indexes give no times.
    cp preferred.txt resolved.txt
    if resolve --constraints=$pins --output-file=resolved.txt $cutoff; then
      resolve --constraints=resolved.txt --output-file=pylock.toml && cp pylock.toml /deps/facts
      exit
    fi
    lacks_a_wheel && exit 0
  done
done
exit 0
