# Each target installs what it lacks (scripts/setup.sh) and then calls CMake.
JOBS ?= $(shell nproc)
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export CTEST_PARALLEL_LEVEL := $(JOBS)

.PHONY: all demo test lint sanitize fuzz bench clean

all:
	@scripts/setup.sh build
	cmake --preset release --log-level=WARNING
	cmake --build --preset release --target strutwork

demo: all
	build/strutwork check examples/robots/tran-vu.toml
	build/strutwork fk examples/robots/tran-vu.toml examples/tables/tran-vu-log.csv -o build/poses.csv
	@head -n 4 build/poses.csv
	build/strutwork report examples/robots/tran-vu.toml build/poses.csv -o build/report.html
	@echo "The poses of the whole log are in build/poses.csv. To see them move, open build/report.html"

test: .venv/installed
	cmake --preset release --log-level=WARNING -DSTRUTWORK_TESTS=ON -DSTRUTWORK_BENCH=OFF
	cmake --build --preset release
	ctest --preset release

lint: .venv/installed
	@scripts/setup.sh lint bench
	scripts/lint.sh

sanitize: .venv/installed
	@scripts/setup.sh lint
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize
	ctest --preset sanitize

fuzz: .venv/installed
	@scripts/setup.sh lint
	scripts/fuzz.sh $(SECONDS)

bench: .venv/installed
	@scripts/setup.sh bench
	cmake --preset release --log-level=WARNING -DSTRUTWORK_TESTS=OFF -DSTRUTWORK_BENCH=ON
	cmake --build --preset release
	@for program in build/bench/*_bench; do $$program || exit; done
	@for script in bench/*.py; do .venv/bin/python $$script || exit; done

.venv/installed: tests/requirements.txt scripts/setup.sh
	@scripts/setup.sh build test
	@echo "Installing into .venv: $$(grep -v '^#' $< | xargs)"
	python3 -m venv .venv
	.venv/bin/pip install --quiet -r $<
	@touch $@

clean:
	rm -rf build dist .venv
