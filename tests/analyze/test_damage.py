"""A damaged file is read, or ends in a MotebenchError: no other exception, no NaN, no warning."""

import h5py
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzz.captures import survives
from motebench.errors import MotebenchError
from motebench.imported.analyze import analyze
from motebench.imported.record import Options
from motebench.storage.captures import store_checked
from support.captures import LAYOUTS, write_stored

pytestmark = pytest.mark.filterwarnings("error")

JUNK = st.binary(max_size=4) | st.sampled_from(
    [b",", b";", b'"', b"\n", b"\r", b"\t", b" ", b"-", b".", b":", b"e999", b"e-320", b"nan"]
)
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 2, 9, 40, 10**6]), JUNK),
    min_size=1,
    max_size=3,
)


@settings(max_examples=400)
@given(st.sampled_from(sorted(LAYOUTS)), EDITS, st.booleans())
def test_damaged_text(tmp_path_factory, layout, edits, cut):
    lines, options = LAYOUTS[layout]
    content = bytearray("\n".join(lines).encode())
    for thousandths, length, junk in edits:
        start = len(content) * thousandths // 1000
        content[start : start + length] = junk
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(content)
    survives(path, Options(**options, supply_v=3) if cut else Options())


@given(st.integers(8, 8000))
def test_a_truncated_stored_capture_is_refused(tmp_path_factory, length):
    path = write_stored(tmp_path_factory.getbasetemp() / "short.h5")
    content = path.read_bytes()
    path.write_bytes(content[: min(length, len(content) - 1)])
    with pytest.raises(MotebenchError, match="damaged or incomplete"):
        analyze(path, Options())


def test_one_wrong_bit_in_a_capture_of_a_run_is_noticed(tmp_path):
    content = bytearray(write_stored(tmp_path / "a.h5").read_bytes())
    path = store_checked(tmp_path, 7, bytes(content))
    assert len(analyze(path, Options()).windows) == 2
    content[-1] ^= 1
    path.write_bytes(content)
    with pytest.raises(MotebenchError, match="checksum"):
        analyze(path, Options())


@settings(max_examples=100)
@given(
    st.sampled_from(
        ["task", "task/current", "task/marker", "idle/current", "task@step_s", "/@supply_v"]
    ),
    st.none() | st.floats() | st.just("text") | st.lists(st.floats(), max_size=13),
)
def test_a_stored_capture_with_a_wrong_member(tmp_path_factory, member, value):
    path = write_stored(tmp_path_factory.getbasetemp() / "wrong.h5")
    with h5py.File(path, "r+") as file:
        group, _, attribute = member.partition("@")
        owner, name = (file[group].attrs, attribute) if attribute else (file, group)
        del owner[name]
        if value is not None:
            owner[name] = value
    survives(path, Options())
