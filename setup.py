"""Maps the repository's folders to packages, and builds the emulator."""

from pathlib import Path

from setuptools import Extension, find_packages, setup

FOLDERS = {
    "motebench": "harness/motebench",
    "motebench_instruments": "instruments/motebench_instruments",
    "motebench_firmware": "firmware",
    "motebench_experiments": "experiments",
}


def emulator_files(pattern: str) -> list[str]:
    return sorted(str(path) for path in Path("emulator").rglob(pattern))


setup(
    package_dir=FOLDERS,
    packages=[
        *find_packages("harness"),
        *find_packages("instruments"),
        "motebench_firmware",
        "motebench_experiments",
    ],
    package_data={package: ["**/*"] for package in FOLDERS},
    exclude_package_data={"": ["*.pyc", "*.so"]},
    ext_modules=[
        Extension(
            "motebench._emulator",
            sources=emulator_files("*.c"),
            depends=emulator_files("*.h"),
            include_dirs=["emulator"],
            libraries=["m"],
            extra_compile_args=[
                "-std=c11",
                "-O2",
                "-g0",
                "-fvisibility=hidden",
                "-Wall",
                "-Wextra",
            ],
        )
    ],
)
