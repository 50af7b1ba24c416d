"""The `launchpad` command. main.py lists each subcommand and its module."""
