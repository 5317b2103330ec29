"""A simulated collection to try the service on."""
