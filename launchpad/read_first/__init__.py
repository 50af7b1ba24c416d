"""The lines of an entry that a judge is shown first: those that could change how it is tested."""
