"""The host build of the portable C, which judges every mote's output, against outside answers."""

from dataclasses import replace

import pytest

from motebench.tasks.catalogue import vector_checks
from motebench.tasks.reference import run_on_host
from motebench.tasks.vectors import Vector, read_vectors
from motebench.verify import verify
from support.crypto import SYMMETRIC_FILES, VECTORS, flipped

CHECKS = vector_checks("mica2-tinysec")
ANSWER_FIELDS = ("ciphertext", "tag", "mac", "output", "frame")


def outcome_of(file, vectors):
    file = replace(file, vectors=tuple(map(Vector, vectors)))
    return verify(file, CHECKS[file.algorithm], "c", run_on_host)


@pytest.mark.parametrize("path", SYMMETRIC_FILES, ids=lambda path: path.stem)
def test_every_vector_passes_even_if_unconfirmed(path):
    file = read_vectors(path)
    outcome = outcome_of(file, [{**each.fields, "confirmed": True} for each in file.vectors])
    assert outcome.failures == []
    assert set(outcome.skipped) <= {"key over 96 bits"}
    assert outcome.passed >= min(len(file.vectors), 18)


@pytest.mark.parametrize("path", SYMMETRIC_FILES, ids=lambda path: path.stem)
def test_a_changed_answer_fails(path):
    file = read_vectors(path)
    vector = [each for each in file.vectors if each.fields.get("confirmed", True)][-1]
    names = [name for name in ANSWER_FIELDS if vector.fields.get(name)]
    changed = [{**vector.fields, name: flipped(vector.hex(name), 3).hex()} for name in names]
    assert len(outcome_of(file, changed).failures) == len(changed) > 0


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("aes128", {"key": "00" * 15}, "'key' has 15 bytes; the algorithm takes 16"),
        ("aes128", {"key": "0g"}, "'key' is not whole bytes in hexadecimal"),
        ("aes128", {"plaintext": 7}, "'plaintext' should be text"),
        ("ccm-aes128", {"nonce": "00"}, "'nonce' has 1 bytes; the algorithm takes 7 to 13"),
        ("ccm-aes128", {"tag_bytes": 8}, "'tag_bytes' is 8, but the tag has 16"),
        ("cbc-aes128", {"plaintext": "00"}, "not whole blocks of 16 bytes"),
        ("tinysec-mac", {"cipher": "skipjak"}, "the nearest is 'skipjack'"),
        ("tinysec-rc5", {"key": ""}, "'key' has 0 bytes; the scheme takes 16"),
        ("tinysec-plain", {"payload": "00" * 30}, "more than 29 bytes"),
    ],
)
def test_a_malformed_vector_fails_with_its_cause(name, change, cause):
    file = read_vectors(VECTORS / f"{name}.json")
    (failure,) = outcome_of(file, [{**file.vectors[0].fields, **change}]).failures
    assert cause in failure


def test_hexadecimal_may_be_typed_in_other_ways():
    file = read_vectors(VECTORS / "aes128.json")
    vector = file.vectors[0]
    typed = {
        "key": "0x" + vector.text("key").upper(),
        "plaintext": vector.hex("plaintext").hex(":"),
        "ciphertext": vector.hex("ciphertext").hex(" ", 4),
    }
    assert outcome_of(file, [typed]).passed == 1
