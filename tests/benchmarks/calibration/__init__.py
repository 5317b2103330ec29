"""Measures how often the service's intervals, recommendations and alarms are right."""
