"""Stock runtimes: the user builds the exported sources on their own TinyOS or Contiki."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from motebench.errors import MotebenchError
from motebench.firmware.cache import Product, cached, digest, file_digest, source_files
from motebench.firmware.image import BuildError, BuildOptions, Image, memory_sizes
from motebench.firmware.target import COMMON, Target, benchmark, feature_defines
from motebench.firmware.targets import find_target
from motebench.firmware.tools import run_tool
from motebench.tasks.model import Code

CONFIG = "bench_config.h"
QUOTED_NAME = re.compile(rb'"([\w./-]+\.(?:h|c|inc|S))"')


def export(target: str, folder: Path, code: Code) -> None:
    """Writes the application's sources into one folder. They need no compiler options."""
    files, _ = _exported(find_target(target), code)
    for name, text in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != text:
            raise MotebenchError(f"{folder / name} exists and differs; export to an empty folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_bytes(text)
    except OSError as error:
        raise MotebenchError(f"cannot write to {folder}: {error.strerror}") from error


def _exported(target: Target, code: Code) -> tuple[dict[str, bytes], int]:
    """The files by name, and the id of an image built from them."""
    application = benchmark(target)
    folders = (*code.include_folders, *application.include_folders, COMMON)
    components = [path for folder in application.include_folders for path in source_files(folder)]
    sources = (*application.sources, *code.sources)
    defines = (*feature_defines(code.features), *application.defines, *code.defines)
    config = "".join(f"#define {name} {value}\n" for name, value in defines).encode()
    flat = _FlatFolder(folders)
    config = flat.rewritten(config)
    for path in (*components, *sources):
        flat.add(path)
    files = flat.files | {CONFIG: config}
    for path in sources:
        files[path.name] = f'#include "{CONFIG}"\n'.encode() + files[path.name]
    image_id = int(digest(target.name, sorted(files.items()))[:8], 16)
    files["image_id.c"] = identity_source(image_id)
    return files, image_id


def identity_source(image_id: int) -> bytes:
    return f"const unsigned long mb_image_id = {image_id}UL;\n".encode()


class _FlatFolder:
    """Files by bare name, with every file that they name in quotes."""

    def __init__(self, search: Sequence[Path]) -> None:
        self.files: dict[str, bytes] = {}
        self._origins: dict[str, Path] = {}
        self._search = search

    def add(self, path: Path) -> None:
        if path.name not in self._origins:
            self._origins[path.name] = path
            self.files[path.name] = self.rewritten(path.read_bytes(), path.parent)
        elif (other := self._origins[path.name]).read_bytes() != path.read_bytes():
            raise BuildError(f"{path} and {other} would be exported under one name; rename one")

    def rewritten(self, text: bytes, *own_folder: Path) -> bytes:
        def bare(quoted: re.Match[bytes]) -> bytes:
            for folder in (*own_folder, *self._search):
                if (path := folder / os.fsdecode(quoted[1])).is_file():
                    self.add(path)
                    return f'"{path.name}"'.encode()
            return quoted[0]

        return QUOTED_NAME.sub(bare, text)


def stock_image(target: Target, code: Code, options: BuildOptions) -> Image:
    if options.image is None:
        raise BuildError("a build command needs `image`, the ELF file that it makes")
    _, image_id = _exported(target, code)
    elf = _run_command(target, code, options, image_id) if options.command else options.image
    found_id, compilers = _identity(elf)
    if found_id != image_id:
        raise BuildError(
            f"{options.image} was not built from the sources of {code.name} on {target.name}; "
            "`motebench export` writes them, given the same task and factors"
        )
    rom, ram = memory_sizes(elf)
    return Image(elf, file_digest(elf), image_id, target.name, "stock", rom, ram, compilers, ())


def _run_command(target: Target, code: Code, options: BuildOptions, image_id: int) -> Path:
    def make(scratch: Path) -> Product:
        folder = scratch / "sources"
        export(target.name, folder, code)
        run_tool(options.command, f"the build command failed for {code.name}", folder)
        made = folder / str(options.image)
        if not made.is_file():
            raise BuildError(f"the build command did not make {options.image}")
        return Product(Path(shutil.copy(made, scratch / "image.elf")), {})

    # The user's SDK may have changed, which only their own command can tell.
    return cached(digest(image_id, options), make, reuse=False).path


def _identity(elf: Path) -> tuple[int | None, dict[str, str]]:
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile
    from elftools.elf.sections import SymbolTableSection

    try:
        with elf.open("rb") as stream:
            image = ELFFile(stream)
            table, comment = map(image.get_section_by_name, (".symtab", ".comment"))
            notes = comment.data().decode(errors="replace").split("\0") if comment else []
            compilers = {"stock": "; ".join(filter(None, dict.fromkeys(notes))) or "unknown"}
            symbols = isinstance(table, SymbolTableSection) and table.get_symbol_by_name(
                "mb_image_id"
            )
            if not symbols:
                return None, compilers
            section = image.get_section(symbols[0]["st_shndx"])
            at = symbols[0]["st_value"] - section["sh_addr"]
            return int.from_bytes(section.data()[at : at + 4], "little"), compilers
    except OSError as error:
        raise BuildError(f"cannot read the image {elf}: {error.strerror}") from error
    except ELFError as error:
        raise BuildError(f"{elf} is not an ELF file") from error
