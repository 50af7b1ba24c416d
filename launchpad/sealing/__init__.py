"""Commitments, what opens them, and the drand timelock."""
