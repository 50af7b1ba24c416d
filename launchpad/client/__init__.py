"""The client of a site: its API, and the work that each role does through it."""
