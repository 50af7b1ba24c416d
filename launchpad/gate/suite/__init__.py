"""A check that runs a project's own test command, in the project's own environment."""
