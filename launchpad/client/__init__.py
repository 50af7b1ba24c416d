"""The client of a site: its API, what this machine remembers, and each role's work."""
