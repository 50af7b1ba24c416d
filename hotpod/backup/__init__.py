"""Backups: a whole site as one zip file, which any later version restores on either database."""
