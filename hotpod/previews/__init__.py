"""The previews app: each entry's built product, and the addresses that it is played at."""
