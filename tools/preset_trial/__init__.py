"""A trial of the race's presets: the real agent programs, against a stand-in for their models."""
