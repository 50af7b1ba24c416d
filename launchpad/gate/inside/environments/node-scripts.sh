# Runs the install scripts of the packages in these folders. One that fails, as a download must
# here, is passed over: the tests show whether it was needed.
export npm_config_nodedir="$(node -p 'path.resolve(process.execPath, "../..")')"
export npm_config_offline=true INIT_CWD=/work
for folder; do (
  cd "$folder"
  for script in $SCRIPTS; do
    if grep -q "\"$script\"" package.json; then
      npm run --if-present --ignore-scripts --workspaces=false "$script"
    elif [ "$script" = install ] && [ -f binding.gyp ]; then
      npm exec --call 'node-gyp rebuild'
    fi
  done
) || true; done
