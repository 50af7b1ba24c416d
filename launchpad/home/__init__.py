"""What the command remembers on this machine, under LAUNCHPAD_HOME."""
