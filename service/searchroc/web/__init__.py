"""What the API and the dashboard share: access, limits, problems, logs and metrics."""
