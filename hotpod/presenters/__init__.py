"""Rows, as the documents that the API and the pages show. All of it is public."""
