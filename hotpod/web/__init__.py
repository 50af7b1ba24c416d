"""The web server, its middleware, and the health check and metrics that a supervisor reads."""
