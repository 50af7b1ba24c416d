"""The REST API. A view reads a request, calls one function of an app, and returns a document."""
