# Builds the project in $FOLDER with the tools in $VENV-build, and installs it alone into $VENV.
cd "$FOLDER"
PATH=$VENV-build/bin:$PATH python -I /tmp/python_build.py /tmp/wheel
[ ! -s /deps/facts ] || exit 0 # It needs more tools first.
cd /tmp
uv venv --quiet --python=python3 "$VENV"
uv pip install --quiet --python="$VENV" --offline --no-deps /tmp/wheel/*.whl
python3 -I -S python_facts.py "$VENV"/lib/*/site-packages >/deps/facts
rm -rf /deps/source
