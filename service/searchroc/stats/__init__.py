"""ROC statistics and order-equivalence for binary similarity measures, on NumPy and SciPy alone.

Every function works on distinct values with counts, so its cost follows the number of distinct
values and never the number of relevant × non-relevant pairs. Smaller values are more similar.

>>> from searchroc.stats.area import estimate_area
>>> from searchroc.stats.sample import from_scores
>>> sample, ranking = from_scores(relevant=[0.0, 0.5], non_relevant=[0.0, 1.0])
>>> estimate_area(sample, ranking).value
0.625
"""
