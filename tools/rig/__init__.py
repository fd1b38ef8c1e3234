"""Real servers and Jangbu processes on loopback, for the integration tests, the drill and the load benchmark."""
