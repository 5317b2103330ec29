"""How good is the engine? Query sets, known items, runs, judgements, metrics, the verdict and the nightly check."""
