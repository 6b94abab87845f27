"""The requests that the task tables in firmware/common/tasks understand."""

from collections.abc import Mapping
from dataclasses import dataclass

from motebench.tasks.algorithm import MODE_KINDS, Algorithm
from motebench.tasks.model import FIRST_COMPUTE_TASK, Call, Fields

OPERATIONS: Mapping[str, tuple[str, ...]] = {  # in the order of each kind's table
    "cipher": ("init", "encrypt", "decrypt"),
    "mode": ("init", "encrypt", "decrypt"),
    "aead": ("init", "encrypt", "decrypt"),
    "mac": ("init", "tag"),
    "permutation": ("apply",),
}
MAX_DATA_BYTES, MAX_HEADER_BYTES = 256, 64  # what one request to the mote has room for
ACCEPTED, REJECTED = b"\1", b"\0"


@dataclass(frozen=True)
class Message:
    key: bytes
    data: bytes
    nonce: bytes = b""
    header: bytes = b""
    tag: bytes = b""  # where a tag is to be made, only the size counts


def call_for(algorithm: Algorithm, operation: str, message: Message) -> Call:
    fields: Fields = (message.data,)
    if algorithm.kind == "cipher":
        fields = (message.key, message.data)
    elif algorithm.kind in MODE_KINDS:
        fields = (message.key, message.nonce, message.header, message.data, message.tag)
    if (algorithm.kind, operation) == ("aead", "decrypt"):
        fields += (b"\xff" * len(message.data),)
    return Call(FIRST_COMPUTE_TASK + OPERATIONS[algorithm.kind].index(operation), fields)
