# Installs the wheels that wheels.txt pins. Compiling comes last, and runs no package's .pth file.
cd /tmp
uv venv --quiet --python=python3 "$VENV"
uv pip install --quiet --python="$VENV" --no-deps --no-build -r wheels.txt
(cd "$VENV"/lib/*/site-packages && echo /tools/suite/python >launchpad.pth) # Our reporters.
python3 -I -S -m compileall -qq -j2 --invalidation-mode=unchecked-hash "$VENV/lib" || true
python3 -I -S python_facts.py "$VENV"/lib/*/site-packages >/deps/facts
