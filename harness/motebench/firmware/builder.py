"""Compiles and links an image. Every step is cached, so images share what they have in common."""

import os
import re
import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from motebench.firmware import nesc
from motebench.firmware.cache import Product, cached, digest, digests
from motebench.firmware.image import BuildError, BuildOptions, Image, memory_sizes, too_large
from motebench.firmware.stock import identity_source, stock_image
from motebench.firmware.target import COMMON, Part, Target, benchmark, feature_defines
from motebench.firmware.targets import find_target
from motebench.firmware.tools import run_tool, tool_stamp, tool_version
from motebench.paths import FIRMWARE
from motebench.tasks.model import Code

BARE = Code()
DEFAULT_OPTIONS = BuildOptions()
# `byte << 16` is undefined with a 16-bit int, and may happen to work on one target alone.
USERS_CHECKS = ("-Werror=shift-count-overflow",)


def build(target: str, code: Code = BARE, options: BuildOptions = DEFAULT_OPTIONS) -> Image:
    chosen = find_target(target)
    if options.image or options.command:
        return stock_image(chosen, code, options)
    return _Build(chosen, code, options, _system(chosen, code)).image()


def _system(target: Target, code: Code) -> Part:
    """Everything but the code's own sources. With the benchmark application it depends on the
    code's features alone, which is what lets algorithms share it."""
    if code.application:
        application = Part((), code.include_folders, code.defines, code.application)
    else:
        application = benchmark(target)
    features = Part((), (COMMON,), feature_defines(code.features))
    return application + target.runtime(code.features) + features


def _defines(defines: Sequence[tuple[str, str]]) -> list[str]:
    return [f"-D{name}={value}" for name, value in defines]


def _preprocessor_flags(part: Part) -> list[str]:
    return [*(f"-I{folder}" for folder in part.include_folders), *_defines(part.defines)]


@dataclass(frozen=True)
class _Build:
    target: Target
    code: Code
    options: BuildOptions
    system: Part

    @property
    def compiler(self) -> str:
        return self.options.compiler or self.target.toolchain.compiler

    @property
    def linker(self) -> str:
        return self.target.toolchain.linker or self.compiler

    def image(self) -> Image:
        target = self.target
        tools = (tool_stamp(self.compiler), tool_stamp(self.linker))
        translator = nesc.find_compiler() if self.system.nesc_top else None
        sources = (self.code.sources, self.code.include_folders, self.code.defines, self.system)
        key = digest(target.name, target.toolchain, tools, translator, self.options, sources)
        elf = cached(key, self._link)
        flags = target.toolchain.flags + self.options.flags
        return Image(
            path=elf.path,
            sha256=elf.path.stem,
            target=target.name,
            runtime="builtin",
            flags=tuple(flag.replace(str(FIRMWARE), "firmware") for flag in flags),
            **elf.facts,
        )

    def _objects(self) -> list[Product]:
        code = self.code
        own_flags = _preprocessor_flags(Part((), (*code.include_folders, COMMON), code.defines))
        own_flags += self.options.flags
        system_flags = _preprocessor_flags(self.system)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            top = self.system.nesc_top
            jobs = [pool.submit(self._compile_nesc, top)] if top else []
            for path in code.sources:
                checks = () if path.is_relative_to(FIRMWARE) else USERS_CHECKS
                jobs.append(pool.submit(self._compile, path, [*checks, *own_flags]))
            jobs += [pool.submit(self._compile, path, system_flags) for path in self.system.sources]
            return [job.result() for job in jobs]

    def _compile(self, source: Path, flags: Sequence[str]) -> Product:
        command = [self.compiler, *self.target.toolchain.flags, *flags, "-c", str(source)]

        def make(scratch: Path) -> Product:
            output, rule = scratch / "object.o", scratch / "object.d"
            inputs = digests([source])
            run_tool([*command, "-MMD", "-MF", rule, "-o", output], f"{source} does not compile")
            # Assembly that skips the preprocessor leaves no rule.
            names = shlex.split(rule.read_text().replace("\\\n", " "))[1:] if rule.exists() else []
            return Product(output, digests(Path(name).absolute() for name in names) | inputs)

        return cached(digest(tool_stamp(self.compiler), command), make)

    def _compile_text(self, name: str, text: bytes, flags: Sequence[str] = ()) -> Product:
        """Generated C. Its name, which the object records, is the same on every machine."""
        command = [self.compiler, *self.target.toolchain.flags, *flags, "-c", name]

        def make(scratch: Path) -> Product:
            (scratch / name).write_bytes(text)
            run_tool([*command, "-o", "object.o"], f"{self.code.name} does not compile", scratch)
            return Product(scratch / "object.o", {})

        return cached(digest(tool_stamp(self.compiler), command, text), make)

    def _compile_nesc(self, top: Path) -> Product:
        toolchain, system = self.target.toolchain, self.system
        options = [f"-fnesc-target={toolchain.nesc_target}", *toolchain.nesc_flags]
        options += _defines(system.defines)
        translation = nesc.translate(top, system.include_folders, options, self.compiler)
        text = re.sub(rb"(?m)^#( \d+|line).*$", b"", translation.path.read_bytes())
        return Product(self._compile_text("application.c", text, ["-w"]).path, translation.inputs)

    def _link(self, scratch: Path) -> Product:
        toolchain, script = self.target.toolchain, self.target.toolchain.linker_script
        objects = self._objects()
        inputs = digests([script] if script else [])
        image_id = int(digest([each.path.name for each in objects], *inputs.values())[:8], 16)
        objects.append(self._compile_text("image_id.c", identity_source(image_id)))
        elf = scratch / "image.elf"
        command = [self.linker, *toolchain.link_flags, *(["-T", str(script)] if script else [])]
        self._run_linker([*command, *(each.path for each in objects), "-o", elf])
        for each in objects:
            inputs.update(each.inputs)
        facts = {"image_id": image_id, "compilers": self._compilers(), **self._sizes(elf)}
        return Product(elf, inputs, facts)

    def _run_linker(self, command: Sequence[str | Path]) -> None:
        try:
            run_tool(command, f"the {self.code.name} image does not link")
        except BuildError as error:
            overflows = re.findall(r"region [`'](\w+)':? overflowed by (\d+) bytes", str(error))
            if not overflows:
                raise
            excess, region = max((int(size), region.lower()) for region, size in overflows)
            memory = "RAM" if region in ("ram", "data") else "ROM"
            raise too_large(self.code.name, self.target, memory, excess) from None

    def _sizes(self, elf: Path) -> dict[str, int]:
        rom, ram = memory_sizes(elf)
        target = self.target
        for memory, excess in (("ROM", rom - target.rom_bytes), ("RAM", ram - target.ram_bytes)):
            if excess > 0:
                raise too_large(self.code.name, target, memory, excess)
        return {"rom_bytes": rom, "ram_bytes": ram}

    def _compilers(self) -> dict[str, str]:
        versions = {tool: tool_version(tool) for tool in (self.compiler, self.linker)}
        return versions | ({"nesc": nesc.version()} if self.system.nesc_top else {})
