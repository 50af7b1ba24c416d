"""Playing a match. Start at referee.py."""
