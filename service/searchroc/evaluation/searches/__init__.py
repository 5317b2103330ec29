"""What readers searched for: importing logs, and the figures over time."""
