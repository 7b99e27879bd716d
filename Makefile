# A thin front for the files in env/ and the presets in CMakePresets.json.
SHELL := /bin/bash
.SHELLFLAGS := -euo pipefail -c
.ONESHELL:
.SILENT:
.PHONY: build demo test lint bench clean

PRESET := cpu
BUILD := build

build:
	prefix=$$(env/create.sh $(PRESET))
	export HCNN_ENV=$$prefix PATH=$$prefix/bin:$$PATH
	# CMake remembers where it found each library, so another environment needs a new cache.
	grep -qsF "$$prefix" $(BUILD)/build.ninja || cmake --preset $(PRESET) --fresh
	cmake --build --preset $(PRESET) --parallel "$$(nproc)"

demo: build
	source $(BUILD)/activate
	mpirun -np 2 hcnn-dist --out "$$(mktemp -d $(BUILD)/demo-XXXX)"

test: build
	python=$$(env/create.sh python)
	source $(BUILD)/activate
	export PATH=$$PATH:$$python/bin HCNN_DATA=$${HCNN_DATA:+$$(realpath "$$HCNN_DATA")}
	"$$(env/create.sh $(PRESET))/bin/ctest" --preset $(PRESET)

lint: build
	PATH=$$(env/create.sh lint)/bin:$$PATH .ci/lint $(BUILD)

bench: build
	python=$$(env/create.sh python)
	source $(BUILD)/activate
	"$$python/bin/python" bench/run.py $(ARGS)

clean:
	rm -rf build
