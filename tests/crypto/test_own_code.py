import tomllib
from random import Random

import pytest

from motebench.errors import MotebenchError
from motebench.firmware import build
from motebench.tasks import UserAlgorithm, complete_levels, find_task, task_names
from motebench.tasks.reference import _program, run_on_host
from support.crypto import ROOT

MICA2 = "mica2-tinysec"
(TABLE,) = tomllib.loads((ROOT / "examples" / "xtea.toml").read_text())["algorithms"]
XTEA = (ROOT / "examples" / "xtea.c").read_text()
TOY_AEAD = """
#include <string.h>
#include "crypto_mode.h"
void mb_key_init(mb_key *key, const uint8_t *bytes) { memcpy(key->state.bytes, bytes, 2); }
static uint8_t sum(const uint8_t *data, uint16_t size) {
    return size ? *data + sum(data + 1, size - 1) : 0;
}
void mb_mac_tag(const mb_key *key, const mb_message *m) {
    *m->tag = sum(m->input, m->size) ^ key->state.bytes[0];
}
void mb_aead_encrypt(const mb_key *key, const mb_message *m) {
    for (uint16_t i = 0; i < m->size; i++) m->output[i] = m->input[i] ^ key->state.bytes[1];
    *m->tag = sum(m->output, m->size);
}
bool mb_aead_decrypt(const mb_key *key, const mb_message *m) {
    bool right = *m->tag == sum(m->input, m->size);
    for (uint16_t i = 0; i < m->size; i++)
        m->output[i] = right ? m->input[i] ^ key->state.bytes[1] : 0;
    return right;
}
"""


@pytest.fixture
def own(tmp_path):
    def make(text=XTEA, table=TABLE, **changes):
        source = tmp_path / "my $ code #1" / "own.c"
        source.parent.mkdir(exist_ok=True)
        source.write_text(text)
        return [UserAlgorithm(**{**table, "source": source, **changes})]

    return make


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTEBENCH_CACHE", str(tmp_path / "cache"))


def output_of(task):
    levels = complete_levels(task, {})
    trial = task.trial(levels, Random(0))
    output = run_on_host(task.host_code(), trial.call)
    task.check(levels, trial, 1, output, ())
    return output


def test_a_block_cipher_composes_with_the_modes(own):
    xtea = own()
    names = set(task_names(MICA2, xtea)) - set(task_names(MICA2))
    assert {"xtea.decrypt", "cmac-xtea.tag", "ctr-xtea.encrypt", "tinysec-cbc-xtea.seal"} <= names
    assert "gcm-xtea.encrypt" not in names
    assert output_of(find_task("ocb2-xtea.decrypt", MICA2, xtea))[1] == b"\1"


@pytest.mark.parametrize(("kind", "operation"), [("mac", "tag"), ("aead", "decrypt")])
def test_a_mac_or_an_aead_needs_no_cipher(own, kind, operation):
    answer = {"key": "0100", "message": "0204", "tag": "07"}
    table = {"name": "toy", "kind": kind, "key_bytes": 2, "context_bytes": 2, "tag_bytes": 1}
    toy = own(TOY_AEAD, table, known_answers=[answer] if kind == "mac" else [])
    assert len(output_of(find_task(f"toy.{operation}", MICA2, toy))[1]) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CYCLES 32", "CYCLES 31", "known answer 1 fails: the ciphertext is"),
        ("i < 4; i++) words", "i < 5; i++) words", "context_bytes is 16, but .* writes 20"),
        ("#define DELTA", "DELTA", r"does not compile on the host:\n.*own\.c"),
        ("mb_cipher_decrypt", "xtea_decrypt", "(?s)does not compile.*mb_cipher_decrypt"),
        ("    store(block, left);", "__builtin_trap();", "crashed on the host"),
    ],
)
def test_faulty_code_is_refused_with_its_cause(own, old, new, message):
    with pytest.raises(MotebenchError, match=message):
        find_task("xtea.encrypt", MICA2, own(XTEA.replace(old, new)))


def test_decryption_must_undo_encryption_even_without_known_answers(own):
    wrong = own(XTEA.replace("sum -= DELTA", "sum += DELTA"), known_answers=[])
    with pytest.raises(MotebenchError, match="its own encryption fails: the plaintext"):
        find_task("xtea.encrypt", MICA2, wrong)


def test_a_changed_header_is_compiled_again(own):
    (xtea,) = own(XTEA.replace("#define CYCLES 32", '#include "cycles.h"'), known_answers=[])
    outputs = []
    for cycles in (32, 16):
        xtea.source.with_name("cycles.h").write_text(f"#define CYCLES {cycles}\n")
        _program.cache_clear()  # as a new process would start
        outputs.append(output_of(find_task("xtea.encrypt", MICA2, [xtea])))
    assert outputs[0] != outputs[1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "My.Cipher"}, "lower-case letters"),
        ({"name": "aes128"}, "a bundled algorithm has this name"),
        ({"kind": "chipher"}, "the nearest is 'cipher'"),
        ({"block_bytes": 7}, "block_bytes must be even and 4 to 32, not 7"),
        ({"tag_bytes": 4}, "kind 'cipher' has no tag_bytes"),
        ({"source": ROOT / "absent.c"}, "there is no C file"),
    ],
)
def test_a_bad_description_names_its_field(own, changes, message):
    with pytest.raises(MotebenchError, match=message):
        own(**changes)


def test_a_composed_name_cannot_hide_a_bundled_algorithm(own):
    with pytest.raises(MotebenchError, match="two algorithms are named 'cbc-mac-aes128'"):
        find_task("aes128.encrypt", MICA2, own(name="mac-aes128"))


@pytest.mark.parametrize("target", [MICA2, "telosb-contiki"])
def test_a_shift_that_needs_a_32_bit_int_is_refused_with_its_line(own, target):
    task = find_task("xtea.encrypt", target, own(XTEA.replace("(uint32_t)bytes[1]", "bytes[1]")))
    with pytest.raises(MotebenchError, match=r"own\.c:9:.*shift count"):
        build(target, task.code(complete_levels(task, {})))
