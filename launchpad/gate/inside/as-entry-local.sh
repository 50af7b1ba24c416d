#!/bin/sh
# as-entry COMMAND...: runs a command as the entry, in a sandbox inside the check's own.
[ -w /out ] || exec "$@" # Already the entry.
# --new-session: a signal to its own process group would otherwise reach the check.
# No `exec`: --die-with-parent follows the parent's thread, which in a check may end early.
/machine/bin/bwrap --unshare-user --unshare-pid --unshare-ipc --new-session --die-with-parent \
  --ro-bind / / --dev-bind /dev /dev --proc /proc --bind /tmp /tmp --bind /work /work \
  --bind /deps /deps --ro-bind /work/.launchpad /work/.launchpad --tmpfs /out --remount-ro /out \
  --setenv PYTHONPATH "/work/.python-packages${PYTHONPATH:+:$PYTHONPATH}" \
  -- /bin/sh -c 'exec "$@"' as-entry "$@"
exit
