"""The findings of Margi et al., through the whole measuring chain."""

import pytest

from support.runs import METERS, figure, missed, run

TINYOS, CONTIKI = "telosb-tinyos", "telosb-contiki"


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    tasks = ["radio.send", "sht11.humidity", "sht11.temperature", "lettersoup.encrypt"]
    results = tmp_path_factory.mktemp("margi")
    done = run("os_radio", results, overrides={"task": tasks, "header": [8]}, meter={"model": "t7"})
    return lambda metric, task, target: figure(done, metric, task=task, target=target).estimate


@pytest.mark.parametrize("task", ["sht11.humidity", "sht11.temperature"])
def test_contiki_senses_faster_for_at_least_twice_the_energy(measured, task):
    assert measured("duration", task, CONTIKI).high < measured("duration", task, TINYOS).low
    assert (measured("net_energy", task, CONTIKI) / measured("net_energy", task, TINYOS)).low > 2


def test_tinyos_sends_for_less_in_about_the_papers_times(measured):
    energy = {target: measured("net_energy", "radio.send", target) for target in (TINYOS, CONTIKI)}
    assert energy[TINYOS].high < energy[CONTIKI].low
    for target, paper_s in (TINYOS, 0.634), (CONTIKI, 0.828):
        assert measured("duration", "radio.send", target).value == pytest.approx(paper_s, rel=0.15)
        assert measured("net_energy", "lettersoup.encrypt", target).high < energy[target].low / 100


@pytest.mark.parametrize("meter", METERS)
def test_every_meter_measures_a_cipher_of_a_few_microseconds(tmp_path, meter):
    overrides = {"task": ["skipjack.init"]}
    assert not missed(
        run("os_ciphers", tmp_path, overrides=overrides, quick=True, meter={"model": meter})
    )
