# Each target installs what it lacks (scripts/setup.sh) and then calls CMake.
JOBS ?= $(shell nproc)
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export CTEST_PARALLEL_LEVEL := $(JOBS)

.PHONY: python wheel install deb test-packages test-arm64 test-no-avx
.PHONY: all demo test lint sanitize test-threads endurance fuzz bench clean

CONFIGURE := cmake --preset release --log-level=WARNING
PREFIX ?= /usr/local

all:
	@scripts/setup.sh build
	$(CONFIGURE)
	cmake --build --preset release --target strutwork

demo: all
	build/strutwork check examples/robots/tran-vu.toml
	build/strutwork fk examples/robots/tran-vu.toml examples/tables/tran-vu-log.csv -o build/poses.csv
	@head -n 4 build/poses.csv
	build/strutwork report examples/robots/tran-vu.toml build/poses.csv -o build/report.html
	@echo "The poses of the whole log are in build/poses.csv. To see them move, open build/report.html"

python: .venv/installed
	$(CONFIGURE) -DSTRUTWORK_PYTHON=ON
	cmake --build --preset release --target strutwork strutwork_python

install: all
	cmake --build --preset release --target strutwork_c
	cmake --install build --prefix $(PREFIX)

deb: all
	@scripts/setup.sh package
	cmake --build --preset release --target strutwork_c
	cpack --config build/CPackConfig.cmake

wheel: .venv/installed
	scripts/wheel.sh

test: .venv/installed
	@scripts/setup.sh package
	$(CONFIGURE) -DSTRUTWORK_PYTHON=ON -DSTRUTWORK_TESTS=ON -DSTRUTWORK_BENCH=OFF
	cmake --build --preset release
	ctest --preset release

test-packages: wheel
	@scripts/setup.sh package
	.venv/bin/python -m pytest -p no:cacheprovider tests/install/from_source.py

test-arm64:
	@scripts/setup.sh build emulate arm64
	cmake --preset arm64 --log-level=WARNING
	cmake --build --preset arm64
	ctest --preset arm64

test-no-avx: .venv/installed
	@scripts/setup.sh emulate
	$(CONFIGURE) -DSTRUTWORK_TESTS=ON -DSTRUTWORK_BENCH=OFF
	cmake --build --preset release
	scripts/no-avx.sh

lint: python
	@scripts/setup.sh lint bench
	.venv/bin/ruff format --check --quiet
	.venv/bin/ruff check --quiet
	.venv/bin/mypy build/python/strutwork
	scripts/lint.sh

sanitize: .venv/installed
	@scripts/setup.sh lint
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize
	ctest --preset sanitize

test-threads:
	@scripts/setup.sh build test lint
	cmake --preset threads --log-level=WARNING
	cmake --build --preset threads
	ctest --preset threads

endurance:
	@scripts/setup.sh build test
	$(CONFIGURE) -DSTRUTWORK_TESTS=ON
	cmake --build --preset release --target platform_tests
	STRUTWORK_SAMPLES=10000000 build/tests/platform_tests --gtest_filter='*Endurance*'

fuzz: .venv/installed
	@scripts/setup.sh lint
	scripts/fuzz.sh $(SECONDS)

bench: .venv/installed build/peers/python/installed
	@scripts/setup.sh bench peers
	@scripts/fetch-genhexkins.sh build/peers
	$(CONFIGURE) -DSTRUTWORK_PYTHON=ON -DSTRUTWORK_TESTS=OFF -DSTRUTWORK_BENCH=ON
	cmake --build --preset release
	@for program in build/bench/*_bench; do $$program || exit; done
	@for script in bench/*.py; do .venv/bin/python $$script || exit; done

build/peers/python/installed: bench/requirements.txt | .venv/installed
	@echo "Installing into $(@D): $$(grep -v '^#' $< | xargs)"
	.venv/bin/pip install --quiet --upgrade --target $(@D) -r $<
	@touch $@

.venv/installed: tests/requirements.txt scripts/setup.sh
	@scripts/setup.sh build test
	@echo "Installing into .venv: $$(grep -v '^#' $< | xargs)"
	python3 -m venv .venv
	.venv/bin/pip install --quiet -r $<
	@touch $@

clean:
	rm -rf build dist .venv
