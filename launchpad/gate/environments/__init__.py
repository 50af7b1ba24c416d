"""A project's own environment, made by each ecosystem's own tool, for an adopted suite."""
