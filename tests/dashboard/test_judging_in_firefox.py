import pytest

from tests.dashboard.run_samples import BOTH, address, grades, with_two_runs

pytestmark = pytest.mark.slow


def test_judging_by_keyboard_through_a_failed_save(firefox, keyed, keys):
    collection = with_two_runs(keyed, 2)
    firefox.sign_in(keyed, keys["staff"])
    firefox.open(keyed.url + address(collection, "judge", **BOTH))
    firefox.fill("judge", "first")
    firefox.press("Start judging")
    firefox.expect("Result 1 of 2")
    firefox.type("31u")
    firefox.expect("1 answer saved")
    assert [grade for *_, grade in grades(collection)] == [3]

    session = firefox.driver.get_cookie("searchroc_session")
    firefox.driver.delete_cookie("searchroc_session")
    firefox.type("0")
    firefox.expect("1 answer not saved yet. You are signed out.")
    firefox.expect(collection.order[1])
    assert len(grades(collection)) == 1
    firefox.driver.add_cookie({name: session[name] for name in ("name", "value", "path")})
    firefox.type("s")
    firefox.expect("1 of the 2 queries are left out")
    firefox.expect("1 skipped query")
    assert sorted(grade for *_, grade in grades(collection)) == [0, 3]
