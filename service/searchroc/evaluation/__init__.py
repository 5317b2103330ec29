"""The use cases, shared by the API and the dashboard. Those that analyse reports are in `analyses`."""
