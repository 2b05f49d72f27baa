"""The ways to get strutwork that each build all of it again. `make test-packages` runs them."""

import re
import sys
from pathlib import Path

from program import ROOT
from projects import EXAMPLES, build, call, run_project, run_with_pkg_config


def install_and_use(requirement: object, folder: Path) -> Path:
    """Runs the first example of the README, in Python and in the shell, in a new environment."""
    environment = folder / "venv"
    call(sys.executable, "-m", "venv", environment)
    call(environment / "bin/pip", "install", requirement)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for language, runner in ("python", ["python", "-c"]), ("sh", ["bash", "-ec"]):
        example = re.search(rf"^```{language}\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)
        assert example, f"the README has no {language} block"
        assert call(*runner, example[1], cwd=folder, PATH=f"{environment / 'bin'}:/usr/bin:/bin")
    assert next(environment.rglob("strutwork/_core.pyi")).stat().st_size > 0
    return environment


def test_the_wheel_needs_nothing_but_the_c_and_cpp_runtimes(tmp_path):
    (wheel,) = ROOT.glob("dist/strutwork-*.whl")
    environment = install_and_use(wheel, tmp_path)
    (module,) = environment.rglob("strutwork/_core*.so")
    (program,) = environment.rglob("strutwork.scripts/strutwork")
    for binary in module, program:
        found = re.findall(r"(\S+?)\.so\S* => (\S+)", call("ldd", binary))
        outside = {name for name, path in found if not path.startswith(str(environment))}
        assert outside <= {"libc", "libm", "libgcc_s", "libstdc++"}


def test_pip_installs_from_a_git_url(tmp_path):
    install_and_use(f"git+{ROOT.as_uri()}", tmp_path)


def test_shared_libraries(tmp_path):
    prefix = tmp_path / "prefix"
    build(ROOT, tmp_path / "library", "-DBUILD_SHARED_LIBS=ON")
    call("cmake", "--install", tmp_path / "library", "--prefix", prefix)
    assert str(prefix) in call("ldd", prefix / "bin/strutwork")
    assert "tran-vu" in call(prefix / "bin/strutwork", "example")
    build(EXAMPLES, tmp_path / "examples", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("ctest", "--test-dir", tmp_path / "examples", "--no-tests=error")
    run_with_pkg_config(prefix, tmp_path, "strutwork", "cpp/01_platform.cpp")


def test_add_subdirectory(tmp_path):
    finding = f'add_subdirectory("{ROOT}" strutwork)'
    run_project(tmp_path, "CXX", finding, "cpp/01_platform.cpp", "strutwork::io")
