"""Finds a nesC compiler that works, and translates a nesC program into one C file.

Debian's amd64 build of nesC 1.3.5 crashes on every input, and its i386 build does not. Where the
machine has no working compiler, that build is unpacked into the cache, which needs no root.
"""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from motebench.firmware.cache import Product, cached, digest, digests, locked, source_files
from motebench.firmware.image import BuildError
from motebench.firmware.tools import run_tool, tool_stamp
from motebench.paths import cache_folder

CHOICE_VARIABLE = "MOTEBENCH_NESC"
OPTIONS = (
    "-U__BLOCKS__",
    "-DNESC=135",
    "-fnesc-include=deputy_nodeputy",
    "-fnesc-include=nesc_nx",
    "-fnesc-separator=__",
)
TINYOS_OPTIONS = (
    "-fnesc-include=tos",
    "-fnesc-scheduler=TinySchedulerC,TinySchedulerC.TaskBasic,TaskBasic,TaskBasic,runTask,postTask",
    "-Wnesc-all",
)
TRIAL_PROGRAM = "module TrialC {} implementation { int main() @C() @spontaneous() { return 0; } }\n"


@dataclass(frozen=True)
class Compiler:
    program: str  # nesc1
    launcher: Sequence[str] = ()

    def run(self, options: Sequence[str], top: Path, output: Path) -> None:
        home = str(Path(self.program).parent)
        command = [*self.launcher, self.program, f"-I{home}", *OPTIONS, *options]
        run_tool(
            [*command, top, "-o", output], f"{top.name} does not compile", output.parent, NCDIR=home
        )

    def works(self) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            top = Path(folder) / "TrialC.nc"
            top.write_text(TRIAL_PROGRAM)
            try:
                self.run(
                    ["-fnesc-gcc=avr-gcc", "-fnesc-target=avr", "-mmcu=atmega128"]
                    if shutil.which("avr-gcc")
                    else ["-fnesc-gcc=gcc", "-fnesc-target=avr", "-ffreestanding"],
                    top,
                    top.with_suffix(".c"),
                )
            except BuildError:
                return False
        return True


def find_compiler() -> Compiler:
    """The choice is remembered in the cache, so only the first call runs anything."""
    folder = cache_folder() / "nesc"
    chosen = os.environ.get(CHOICE_VARIABLE, "")
    record = folder / f"choice-{digest(chosen)[:16]}.json"
    if compiler := _remembered(record):
        return compiler
    with locked(folder / "lock"):
        if compiler := _remembered(record):
            return compiler
        compiler = _named(chosen) if chosen else _first_that_works(folder)
        record.with_suffix(".new").write_text(json.dumps(asdict(compiler)))
        record.with_suffix(".new").replace(record)
        return compiler


def _remembered(record: Path) -> Compiler | None:
    if not record.exists():
        return None
    compiler = Compiler(**json.loads(record.read_bytes()))
    return compiler if Path(compiler.program).exists() else None


def _named(path: str) -> Compiler:
    compiler = Compiler(str(Path(path).absolute()))
    if not compiler.works():
        raise BuildError(f"{CHOICE_VARIABLE} names {path}, which is not a working nesc1")
    return compiler


def _first_that_works(folder: Path) -> Compiler:
    for compiler in _candidates(folder):
        if compiler.works():
            return compiler
    raise BuildError(
        "the 32-bit nesC compiler does not run on this machine: install qemu-user, "
        f"or set {CHOICE_VARIABLE} to a working nesc1"
    )


def _candidates(folder: Path) -> Iterator[Compiler]:
    if driver := shutil.which("nescc"):
        prefix = Path(driver).resolve().parent.parent
        for pattern in ("lib/ncc/nesc1", "lib/*/ncc/nesc1"):
            yield from (Compiler(str(program)) for program in prefix.glob(pattern))
    root = folder / "i386"
    if not root.exists():
        _fetch(root)
    loader = next(root.glob("**/ld-linux.so.2"))
    launcher = (str(loader), "--library-path", str(loader.parent))
    program = str(root / "usr/lib/i386-linux-gnu/ncc/nesc1")
    yield Compiler(program, launcher)
    yield Compiler(program, ("qemu-i386", *launcher))


def _fetch(root: Path) -> None:
    """Uses the machine's own package sources, with private lists, and installs nothing."""
    failure = (
        f"cannot fetch the nesC compiler (Debian 12's nescc:i386); if you have one, "
        f"set {CHOICE_VARIABLE} to its nesc1"
    )
    with tempfile.TemporaryDirectory(dir=root.parent) as name:
        scratch = Path(name)
        (scratch / "lists" / "partial").mkdir(parents=True)
        (scratch / "status").touch()
        apt = ["apt-get", "-qq"]
        for setting in (
            f"Dir::State::Lists={scratch / 'lists'}",
            f"Dir::State::Status={scratch / 'status'}",
            f"Dir::Cache={scratch}",
            "APT::Architecture=i386",
            "APT::Architectures=i386",
        ):
            apt += ["-o", setting]
        run_tool([*apt, "update"], failure)
        run_tool([*apt, "download", "nescc", "libc6"], failure, scratch)
        for package in scratch.glob("*.deb"):
            run_tool(["dpkg", "-x", package, scratch / "root"], failure)
        for link in (scratch / "root").glob("**/ld-linux.so.2"):
            if link.is_symlink():
                link.unlink()
        (scratch / "root").replace(root)


def translate(
    top: Path, folders: Sequence[Path], options: Sequence[str], c_compiler: str
) -> Product:
    compiler = find_compiler()
    folders = (top.parent, *folders)
    arguments = [
        *TINYOS_OPTIONS,
        f"-fnesc-gcc={c_compiler}",
        *(f"-I{folder}" for folder in folders),
        *options,
    ]

    def make(scratch: Path) -> Product:
        output = scratch / "application.c"
        searched = [path for folder in folders if folder.is_dir() for path in source_files(folder)]
        inputs = digests([*folders, *searched])
        compiler.run(arguments, top, output)
        named = set(re.findall(r'^# \d+ "(/.+)"', output.read_text(errors="replace"), re.MULTILINE))
        others = (Path(name) for name in named if not name.startswith("/usr/"))
        return Product(output, digests(others) | inputs)

    return cached(digest(compiler, tool_stamp(c_compiler), top, arguments), make)


def version() -> str:
    program = Path(find_compiler().program)
    for driver in (parent / "bin" / "nescc" for parent in program.parents):
        if driver.is_file() and (found := re.search(r"nescc: ([\d.]+)", driver.read_text())):
            return f"nesC {found[1]}"
    return "nesC"
