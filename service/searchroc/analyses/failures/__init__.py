"""Where the reports say that search fails, and which words would mend it."""
