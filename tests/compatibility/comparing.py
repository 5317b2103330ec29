"""Whether an answer still says all that a recorded one said."""

import math


def lasting(answer):
    """Without what later releases may improve: notes, and intervals with the p-values that go with them."""
    if isinstance(answer, list):
        return [lasting(each) for each in answer]
    if isinstance(answer, dict):
        return {key: lasting(value) for key, value in answer.items() if not _may_change(key)}
    return answer


def _may_change(key):
    return key == "notes" or key.endswith(("interval", "p_value"))


def differences(old, new, tolerance=0.0, path=""):
    """New fields are allowed; a list must keep its length and order."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], tolerance, f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, tolerance, f"{path}[{index}]")
    elif not _same(old, new, tolerance):
        yield f"{path} was {old!r:.200}, and is {new!r:.200}"


def _same(old, new, tolerance):
    if isinstance(old, float) and type(new) in (int, float):
        return math.isclose(old, new, rel_tol=tolerance, abs_tol=tolerance)
    return type(old) is type(new) and old == new


def without(answer, keys):
    """Without some fields, wherever they stand."""
    if isinstance(answer, list):
        return [without(each, keys) for each in answer]
    if isinstance(answer, dict):
        return {key: without(value, keys) for key, value in answer.items() if key not in keys}
    return answer
