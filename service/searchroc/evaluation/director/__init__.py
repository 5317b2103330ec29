"""A page for the director: how search did in one period, against the period before."""
