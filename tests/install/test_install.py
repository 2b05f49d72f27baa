"""Installs the build that is being tested, moves it, and uses it from separate projects."""

import os
from pathlib import Path

import pytest
from program import ROOT
from projects import call, run_project, run_with_pkg_config

BUILD = Path(os.environ.get("STRUTWORK_BUILD_DIR", ROOT / "build"))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_the_program_runs(prefix):
    assert "6 legs" in call(
        prefix / "bin/strutwork", "check", prefix / "share/strutwork/examples/robots/tran-vu.toml"
    )


@pytest.mark.parametrize(
    ("language", "source", "library"),
    [
        ("CXX", "cpp/01_platform.cpp", "strutwork::io"),
        ("C", "c/02_control_loop.c", "strutwork::c"),
    ],
)
def test_find_package(prefix, tmp_path, language, source, library):
    finding = "find_package(strutwork 0.1 REQUIRED)"
    run_project(tmp_path, language, finding, source, library, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_the_solver_needs_no_file_reader(prefix, tmp_path):
    finding = "find_package(strutwork REQUIRED COMPONENTS solver)"
    options = f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"
    run_project(tmp_path, "CXX", finding, "cpp/02_tracking.cpp", "strutwork::solver", *options)


@pytest.mark.parametrize(
    ("package", "source"), [("strutwork", "cpp/03_arm.cpp"), ("strutwork-c", "c/01_platform.c")]
)
def test_pkg_config(prefix, tmp_path, package, source):
    run_with_pkg_config(prefix, tmp_path, package, source)


def test_the_c_library_exports_only_its_own_calls(prefix):
    symbols = call(
        "nm", "-D", "--defined-only", "-j", next(prefix.rglob("libstrutwork_c.so"))
    ).split()
    assert "strutwork_fk" in symbols and all(name.startswith("strutwork_") for name in symbols)


def test_the_debian_package(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("strutwork_*.deb")
    assert "liburdfdom-model" in call("dpkg-deb", "--field", package, "Depends")
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    assert "tran-vu" in call(tmp_path / "root/usr/bin/strutwork", "example")
    run_with_pkg_config(tmp_path / "root", tmp_path, "strutwork-c", "c/01_platform.c")
