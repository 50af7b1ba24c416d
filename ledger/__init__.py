"""The base of the other apps: the signed ledger, the file store and jobs."""
