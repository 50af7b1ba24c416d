"""Finding rows, and turning them into the documents that the API and the pages may show."""
