"""The agents of a race: what each one is, its copy of the repository, and its run."""
