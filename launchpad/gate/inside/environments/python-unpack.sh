# Unpacks a source package into $FOLDER, and reports its pyproject.toml.
python3 -I -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1], "/tmp/source")' /deps/sdist.*
mkdir /deps/source
mv /tmp/source/* "$FOLDER"
[ ! -f "$FOLDER/pyproject.toml" ] || cat "$FOLDER/pyproject.toml" >/deps/facts
