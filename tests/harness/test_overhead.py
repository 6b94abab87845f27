import pytest

from support.runs import SMALL, figure, run, write

MICA2_HZ = 7_372_800


@pytest.mark.parametrize("repeat", [1, 10])
def test_metered_time_less_the_overhead_is_the_counted_cycles(tmp_path, repeat):
    """With few repetitions, the marker's fixed cost would show in the duration."""
    text = SMALL.replace("captures = 3", f"captures = 5\nrepeat = {repeat}")
    done = run(write(tmp_path, text), tmp_path, overrides={"task": ["skipjack.encrypt"]})
    metered = figure(done, "duration").estimate * MICA2_HZ
    assert metered.value == pytest.approx(figure(done, "cycles").estimate.value, rel=0.002)
