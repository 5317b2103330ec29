import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from searchroc.stats.arrays import distinct

CLOSE = st.integers(-5, 5)
VALUES = [CLOSE, CLOSE.map(float), CLOSE.map(lambda each: each / 2), st.integers(0, 2**62), st.floats(allow_nan=False)]
VALUES += [CLOSE.map(lambda each, sign=sign: sign + each * 2**-52) for sign in (1, -1)]


@example([-(2**63), 2**63 - 1])
@example([-1e308, 1e308])
@given(st.one_of(*map(st.lists, VALUES)))
def test_distinct_values_are_those_of_numpy(values):
    ours, theirs = distinct(np.array(values)), np.unique(values, return_inverse=True)
    assert [each.tolist() for each in ours] == [each.tolist() for each in theirs]
