"""Slow, plainly right versions of the statistics, written from their definitions. They share no code with them."""

from collections import defaultdict
from decimal import Decimal, getcontext
from fractions import Fraction
from itertools import combinations
from statistics import mean

import numpy as np

getcontext().prec = 90


def similarity(name, a, b, c, d):
    """To 60 decimals, so that only values equal in exact arithmetic tie."""
    a, b, c, d = map(Decimal, (a, b, c, d))
    n, identical = a + b + c + d, a > 0 and b == c == 0

    def over(top, bottom):
        return top / bottom if bottom else Decimal(identical)

    if name.startswith("tversky"):
        alpha, beta = map(Decimal, name.split(":")[1:])
        return round(over(a, a + alpha * b + beta * c), 60)
    value = {
        "jaccard": lambda: over(a, a + b + c),
        "dice": lambda: over(2 * a, 2 * a + b + c),
        "sorensen": lambda: over(4 * a, 4 * a + b + c),
        "anderberg": lambda: over(8 * a, 8 * a + b + c),
        "sokal_sneath2": lambda: over(a, a + 2 * (b + c)),
        "query_coverage": lambda: over(a, a + b),
        "ochiai": lambda: over(a, ((a + b) * (a + c)).sqrt()),
        "kulczynski2": lambda: (over(a, a + b) + over(a, a + c)) / 2,
        "russell_rao": lambda: over(a, n),
        "kulzinsky": lambda: over(a, b + c + n),
        "simple_matching": lambda: over(a + d, n),
        "rogers_tanimoto": lambda: over(a + d, a + d + 2 * (b + c)),
        "sokal_sneath1": lambda: over(a + d, a + d + (b + c) / 2),
        "yule_q": lambda: over(a * d, a * d + b * c),
        "yule_y": lambda: over((a * d).sqrt(), (a * d).sqrt() + (b * c).sqrt()),
        "correlation": lambda: (1 + over(a * d - b * c, ((a + b) * (a + c) * (b + d) * (c + d)).sqrt())) / 2,
    }[name]()
    return round(value, 60)


def _wins(near, far):
    return Fraction(1 if near < far else 0) if near != far else Fraction(1, 2)


def placements(values, relevant):
    """Each report's own; smaller values are more similar."""
    x = [value for value, answer in zip(values, relevant, strict=True) if answer]
    y = [value for value, answer in zip(values, relevant, strict=True) if not answer]
    return [
        mean(_wins(value, other) for other in y) if answer else mean(_wins(other, value) for other in x)
        for value, answer in zip(values, relevant, strict=True)
    ]


def area(values, relevant):
    return mean(placed for placed, answer in zip(placements(values, relevant), relevant, strict=True) if answer)


def covariance(first, second, relevant, clusters=None):
    """Of two areas, in exact fractions: Obuchowski's, which is DeLong's when every report is its own cluster."""
    clusters = range(len(relevant)) if clusters is None else clusters
    sizes = {answer: sum(bool(each) == answer for each in relevant) for answer in (True, False)}
    holding = {answer: {c for c, r in zip(clusters, relevant, strict=True) if bool(r) == answer} for answer in sizes}
    if min(map(len, holding.values())) < 2:
        return None
    sums = []
    for values in (first, second):
        estimate, by_cluster = area(values, relevant), defaultdict(Fraction)
        for placed, answer, cluster in zip(placements(values, relevant), relevant, clusters, strict=True):
            by_cluster[bool(answer), cluster] += (placed - estimate) / sizes[bool(answer)]
        sums.append(by_cluster)

    def term(left, right, count):
        return Fraction(count, count - 1) * sum(sums[0][left, c] * sums[1][right, c] for c in set(clusters))

    within = sum(term(answer, answer, len(holding[answer])) for answer in sizes)
    return within + term(True, False, len(set(clusters))) + term(False, True, len(set(clusters)))


def degree(first, second, k=None, tie=0.5, absence=1.0):
    """d_k from each object's similarity under two measures."""
    tops = [set(sorted(set(values), reverse=True)[:k]) for values in (first, second)]
    ranked = [
        [value if value in top else None for value in values] for values, top in zip((first, second), tops, strict=True)
    ]
    union = [pair for pair in zip(*ranked, strict=True) if pair != (None, None)]
    penalties = []
    for one, other in combinations(union, 2):
        sides = list(zip(one, other, strict=True))
        if (None, None) in sides:
            penalties.append(absence)
            continue
        orders = [-1 if x is None else 1 if y is None else (x > y) - (x < y) for x, y in sides]
        penalties.append(0 if orders[0] == orders[1] else tie if 0 in orders else 1)
    return 1 - mean(penalties) if penalties else 1.0


_DENSITIES = {
    "uniform": lambda u: np.full_like(u, 0.5),
    "triangular": lambda u: 1 - abs(u),
    "epanechnikov": lambda u: 0.75 * (1 - u**2),
    "quartic": lambda u: 15 / 16 * (1 - u**2) ** 2,
    "triweight": lambda u: 35 / 32 * (1 - u**2) ** 3,
    "cosine": lambda u: np.pi / 4 * np.cos(np.pi * u / 2),
    "gaussian": lambda u: np.exp(-((8 * u) ** 2) / 2),
}


def _noise(kernel, points):
    """Cell edges and masses of the kernel scaled to a standard deviation of 1."""
    edges = np.linspace(-1, 1, points + 1)
    middles = (edges[1:] + edges[:-1]) / 2
    masses = _DENSITIES[kernel](middles) / _DENSITIES[kernel](middles).sum()
    return edges / np.sqrt((masses * middles**2).sum()), masses


def smoothed_share(values, kernel, bandwidth, threshold):
    edges, masses = _noise(kernel, 20_000)
    return np.interp((threshold - np.asarray(values)) / bandwidth, edges, np.append(0, masses.cumsum())).mean()


def smoothed_area(x, y, kernel, x_bandwidth, y_bandwidth):
    """Over every pair, integrating the narrower noise numerically."""
    narrow, wide = sorted((x_bandwidth, y_bandwidth))
    gaps, pairs = np.unique(np.subtract.outer(y, x), return_counts=True)
    edges, masses = _noise(kernel, 20_000)
    nodes, weights = _noise(kernel, 600)
    shifted = gaps[:, None] + narrow * (nodes[1:] + nodes[:-1]) / 2
    return np.average(np.interp(shifted / wide, edges, np.append(0, masses.cumsum())) @ weights, weights=pairs)


def silverman(values):
    deviation, (first, third) = np.std(values, ddof=1), np.quantile(values, [0.25, 0.75])
    return 0.9 * min(deviation, (third - first) / 1.34 if third > first else deviation) * len(values) ** -0.2
