# A thin front for the files in env/ and the presets in CMakePresets.json. CUDA=1 adds the GPU path.
SHELL := /bin/bash
.SHELLFLAGS := -euo pipefail -c
.ONESHELL:
.SILENT:
.PHONY: build demo test sanitize install package lint bench pack gpu-check clean

PRESET := $(if $(filter 1,$(CUDA)),cuda,cpu)
BUILD := build
BENCH := cpu
TARGET := all
PREFIX := $(HOME)/.local/opt/hcnn
PACK := build/pack.tar.xz
ENVIRONMENT := $(if $(filter 1,$(CUDA)),cuda,cpu)
export HCNN_DATA := $(if $(HCNN_DATA),$(shell realpath -m "$(HCNN_DATA)"))

build:
	prefix=$$(env/create.sh $(ENVIRONMENT))
	export HCNN_ENV=$$prefix PATH=$$prefix/bin:$$PATH
	# CMake remembers where it found each library, so another environment needs a new cache.
	grep -qsF "$$prefix" $(BUILD)/build.ninja || cmake --preset $(PRESET) -B $(BUILD) --fresh
	cmake --build $(BUILD) --target $(TARGET) --parallel "$$(nproc)"

demo: build
	source $(BUILD)/activate
	mpirun -np 2 hcnn-dist --out "$$(mktemp -d $(BUILD)/demo-XXXX)"

test: build
	PATH=$$(env/create.sh $(PRESET))/bin:$$(env/create.sh python)/bin:$$PATH
	ctest --test-dir $(BUILD) --verbose --no-tests=error

sanitize:
	$(MAKE) build CUDA= PRESET=sanitize BUILD=build/sanitize TARGET=reader-tests
	build/sanitize/tests/reader-tests --gtest_brief=1

install: build
	"$$(env/create.sh $(ENVIRONMENT))/bin/cmake" --install $(BUILD) --prefix "$(PREFIX)"

package:
	PATH=$$(env/create.sh package)/bin:$$PATH
	rattler-build build --recipe recipe/recipe.yaml --channel conda-forge --output-dir $(BUILD)/conda

lint: build
	PATH=$$(env/create.sh lint)/bin:$$PATH .ci/lint $(BUILD)

bench: build
	source $(BUILD)/activate
	"$$(env/create.sh python)/bin/python" bench/$(BENCH).py $(ARGS)

pack:
	env/pack.sh $(PACK) $(PYTHON_VERSION)

# With a pack, the host's own compilers and pip's torch are used, and nothing is downloaded.
gpu-check:
	if [ -e $(PACK) ]; then
	  source env/unpack.sh $(PACK) "$$PWD/build/unpacked"
	  cmake --preset wheel
	  cmake --build build/wheel --parallel "$$(nproc)"
	  bench/gpu-check.sh build/wheel
	else
	  $(MAKE) build CUDA=1 BUILD=build/cuda
	  PATH=$$(env/create.sh gpu-check)/bin:$$(env/create.sh cuda)/bin:$$PATH bench/gpu-check.sh build/cuda
	fi

clean:
	rm -rf build
