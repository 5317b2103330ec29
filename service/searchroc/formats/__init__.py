"""Files to validated records, and records to files."""
