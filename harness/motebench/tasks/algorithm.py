"""A cipher alone, a mode over a cipher, or a mode that needs none; and the code for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from motebench.errors import MotebenchError
from motebench.tasks.descriptor import CRYPTO, Descriptor, Kind, bundled
from motebench.tasks.model import Code, Cpu, Level

ADAPTERS = CRYPTO.parent / "tasks"
MODE_KINDS = ("mac", "aead", "mode")


@dataclass(frozen=True)
class Algorithm:
    main: Descriptor
    over: Descriptor | None = None  # the block cipher under a mode

    @property
    def name(self) -> str:
        is_default = self.over is not None and self.over.name == self.main.default_cipher
        return self.main.name if is_default else self.full_name

    @property
    def full_name(self) -> str:
        return f"{self.main.name}-{self.over.name}" if self.over else self.main.name

    @property
    def title(self) -> str:
        if self.over is None or len(self.main.ciphers) == 1:
            return self.main.title
        return f"{self.main.title} with {self.over.title}"

    @property
    def standing(self) -> str:
        cipher = f" {self.over.title}: {self.over.standing}" if self.over else ""
        return self.main.standing + cipher

    @property
    def kind(self) -> Kind:
        return self.main.kind

    @property
    def cipher(self) -> Descriptor | None:
        return self.main if self.kind == "cipher" else self.over

    @property
    def keyed(self) -> Descriptor:
        """The one that sets the sizes of key and block."""
        return self.over or self.main

    @property
    def nonce_bytes(self) -> int:
        size = self.main.nonce_bytes
        return self.keyed.block_bytes if size == "block" else size

    @property
    def nonce_sizes(self) -> range:
        least, most = self.main.nonce_range or (self.nonce_bytes, self.nonce_bytes)
        return range(least, most + 1)

    @property
    def tag_sizes(self) -> Sequence[int]:
        if self.kind not in ("mac", "aead"):
            return (0,)
        return self.main.tag_sizes or range(1, self.keyed.block_bytes + 1)

    @property
    def data_multiple(self) -> int:
        return self.keyed.block_bytes if self.main.whole_blocks else 1

    @cached_property
    def descriptors(self) -> list[Descriptor]:
        parts = self.main.with_parts() + (self.over.with_parts() if self.over else [])
        return list(dict.fromkeys(parts))

    def variants(self, cpu: Cpu) -> tuple[str, ...]:
        has_assembly = any(each.tuned_sources(cpu) for each in self.descriptors)
        return ("c", "asm") if has_assembly else ("c",)

    def library(self, variant: Level, cpu: Cpu) -> Code:
        """The algorithm's functions, without a task table."""
        if variant not in self.variants(cpu):
            raise MotebenchError(
                f"{self.name} has no variant {variant!r} for the {cpu}; "
                f"it has {' and '.join(self.variants(cpu))}"
            )
        tuned_for: Cpu = cpu if variant == "asm" else "host"
        sources = [path for each in self.descriptors for path in each.sources(tuned_for)]
        if self.kind in MODE_KINDS:
            sources.append(CRYPTO / "mode_support.c")
        return Code(
            name=self.name + ("-asm" if variant == "asm" else ""),
            sources=tuple(sources),
            defines=tuple((f"MB_{key}", str(value)) for key, value in self._defines(tuned_for)),
            include_folders=(CRYPTO, *(each.folder for each in self.descriptors)),
        )

    def code(self, variant: Level = "c", cpu: Cpu = "host") -> Code:
        table = "mode" if self.kind in MODE_KINDS else self.kind
        return with_table(self.library(variant, cpu), table)

    def _defines(self, cpu: Cpu) -> Iterator[tuple[str, int]]:
        block = self.keyed.block_bytes
        yield "BLOCK_BYTES", block
        yield "KEY_BYTES", self.keyed.key_bytes
        if self.cipher:
            yield "CIPHER_BYTES", self.cipher.context_size(cpu, block)
        if self.kind in MODE_KINDS:
            yield f"IS_{self.kind.upper()}", 1
            yield "STATE_BYTES", sum(p.context_size(cpu, block) for p in self.main.with_parts())
            yield "NONCE_BYTES", self.nonce_bytes
            yield "MIN_NONCE_BYTES", min(self.nonce_sizes)
            yield "MAX_NONCE_BYTES", max(self.nonce_sizes)
            yield "MIN_TAG_BYTES", min(self.tag_sizes)
            yield "MAX_TAG_BYTES", max(self.tag_sizes)
            yield "DATA_MULTIPLE", self.data_multiple


def with_table(library: Code, table: str) -> Code:
    return replace(
        library,
        sources=(*library.sources, ADAPTERS / f"{table}_tasks.c"),
        include_folders=(*library.include_folders, ADAPTERS),
    )


def algorithms(added: Sequence[Descriptor] = ()) -> Mapping[str, Algorithm]:
    """Every algorithm that the bundled descriptors and the added ones make."""
    descriptors = [*bundled().values(), *added]
    ciphers = [each for each in descriptors if each.kind == "cipher"]
    found: list[Algorithm] = []
    for each in descriptors:
        if each.kind in MODE_KINDS and not each.key_bytes:
            found += [Algorithm(each, cipher) for cipher in ciphers if each.runs_over(cipher)]
        elif each.kind != "part":
            found.append(Algorithm(each))
    by_name: dict[str, Algorithm] = {}
    for algorithm in found:
        if by_name.setdefault(algorithm.name, algorithm) is not algorithm:
            raise MotebenchError(f"two algorithms are named {algorithm.name!r}; rename your own")
    return by_name
