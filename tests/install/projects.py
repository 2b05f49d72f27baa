"""Builds separate projects against strutwork, as its users would."""

import os
import shlex
import subprocess
from pathlib import Path

from program import ROOT

EXAMPLES = ROOT / "examples"


def call(*command: object, cwd: Path | None = None, **variables: object) -> str:
    """The output of a command that must succeed, with more environment variables."""
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    environment.pop("PYTHONPATH", None)
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source: Path, binary: Path, *options: str) -> None:
    call("cmake", "-G", "Ninja", "-S", source, "-B", binary, *options)
    call("cmake", "--build", binary)


def run_project(
    folder: Path, language: str, finding: str, source: str, library: str, *options: str
) -> None:
    """Builds and runs an example in a project that gets strutwork by the commands `finding`."""
    (folder / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(user {language})
        {finding}
        add_executable(user "{EXAMPLES / source}")
        target_link_libraries(user PRIVATE {library} m)
    """)
    call("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", *options)
    call("cmake", "--build", folder / "build", "--target", "user")
    call(folder / "build/user")


def run_with_pkg_config(prefix: Path, folder: Path, package: str, source: str) -> None:
    directory = next(prefix.rglob("pkgconfig"))
    flags = call("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=directory)
    compiler = (
        ["cc", "-std=c99", "-pedantic-errors"] if source.endswith(".c") else ["c++", "-std=c++20"]
    )
    call(*compiler, EXAMPLES / source, *shlex.split(flags), "-lm", "-o", folder / "user")
    call(folder / "user", LD_LIBRARY_PATH=directory.parent)
