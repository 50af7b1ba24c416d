"""The mail app, which tells owners what waits for them. No round ever waits for mail."""
