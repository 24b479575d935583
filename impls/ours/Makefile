# edb25519 as a static and a shared library.
#
#   make [VARIANT=fast|comb|signed-comb|folding|no-precomp|tiny] [BUILD=DIR]
#   make VARIANT=fiat FIAT_DIR=DIR
#   make check [RUN=emulator]    runs edb_self_test against both libraries
#   make stack [RUN=emulator]    prints the stack of each call, and fails if a secret stays behind
#   make install PREFIX=DIR [DESTDIR=DIR] [SELF_TEST=no]    checks first, if it can run the result
#   make test-long-messages    signs and verifies over 4 GiB; needs Python and a 64-bit host
#   make bench-batch [COUNTS="16 64"]
#   make amalgamation [VARIANT=...]    edb25519.c and edb25519.h, in BUILD/VARIANT/amalgamation
#   make verify-only [VARIANT=...] [CALLS=...]    a library and header, in BUILD/VARIANT/verify-only
#   make examples                      in BUILD/VARIANT/examples
#   make clean

VARIANT ?= fast
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2
AWK ?= awk
PIC ?= $(if $(filter verify-only,$(MAKECMDGOALS)),,-fPIC)
CALLS ?= edb_verify edb_verify_with edb_verifier_init edb_verifier_update edb_verifier_final

# The overoptimized variant leaks the secret key, so it has no line here. Nor have the blinded
# ones, whose calls are not part of the installed interface. CMakeLists.txt and the SUPERCOP export
# read these lines too.
variant_fast := EDB_VARIANT_FAST
variant_comb := EDB_VARIANT_COMB
variant_signed-comb := EDB_VARIANT_SIGNED_COMB
variant_folding := EDB_VARIANT_FOLDING
variant_fiat := EDB_VARIANT_FIAT
variant_no-precomp := EDB_VARIANT_NO_PRECOMP
variant_tiny := EDB_VARIANT_TINY
ifeq ($(variant_$(VARIANT)),)
$(error VARIANT=$(VARIANT) is not an installable variant; use fast, comb, signed-comb, folding, no-precomp, tiny or fiat)
endif

ifeq ($(VARIANT),fiat)
ifeq ($(FIAT_DIR),)
$(error VARIANT=fiat needs FIAT_DIR, the folder of fiat-crypto's curve25519_32.h and curve25519_64.h)
endif
override CPPFLAGS += -isystem "$(FIAT_DIR)"
endif

# What only verifies has no secret for a multiplier to leak.
ifeq ($(MAKECMDGOALS)$(filter-out edb_verif% edb_check_public_key edb_prepare% edb_batch% edb_self_test_verify,$(CALLS)),verify-only)
override CPPFLAGS += -DEDB_ALLOW_VARIABLE_TIME_MULTIPLY
endif

version := $(shell sed -n 's/.*define EDB_VERSION "\(.*\)"/\1/p' include/edb25519.h)
major := $(firstword $(subst ., ,$(version)))
out := $(BUILD)/$(VARIANT)
objects := $(patsubst src/%.c,$(out)/%.o,$(wildcard src/*.c))
prefix := $(if $(filter /%,$(firstword $(PREFIX))),$(PREFIX),$(CURDIR)/$(PREFIX))
root := $(DESTDIR)$(prefix)
cmake_dir := $(root)/lib/cmake/edb25519

# The shared library, for the system that the compiler builds for.
machine := $(shell $(CC) $(CFLAGS) -dumpmachine 2>/dev/null)
ifneq ($(findstring mingw,$(machine))$(findstring windows,$(machine)),)
soname := edb25519.dll
shared = -DEDB_BUILDING_DLL -shared -Wl,--out-implib,$(out)/libedb25519.dll.a $(wildcard src/*.c)
install_shared = install -d "$(root)/bin" && install -m 755 $(out)/$(soname) "$(root)/bin" && \
	install -m 644 $(out)/libedb25519.dll.a "$(root)/lib"
exe := .exe
PIC :=
else ifneq ($(findstring apple,$(machine)),)
soname := libedb25519.$(major).dylib
shared = -dynamiclib -Wl,-install_name,@rpath/$(soname) $(objects)
unversioned := libedb25519.dylib
else
soname := libedb25519.so.$(major)
shared = -shared -Wl,-soname,$(soname) $(objects)
unversioned := libedb25519.so
endif
install_shared ?= install -m 755 $(out)/$(soname) "$(root)/lib" && ln -sf $(soname) "$(root)/lib/$(unversioned)"

compile := $(CC) -std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow \
	$(PIC) -fvisibility=hidden -ffunction-sections -fdata-sections \
	-Iinclude -DEDB_VARIANT=$(variant_$(VARIANT)) $(CPPFLAGS) $(CFLAGS)

.PHONY: all check check-if-runnable stack amalgamation verify-only examples install test-long-messages clean FORCE
.DELETE_ON_ERROR:

all: $(out)/libedb25519.a $(out)/$(soname)

# Rewritten only when the compiler or its flags change, which then rebuilds everything.
$(out)/command: export EDB_COMMAND := $(compile) $(LDFLAGS)
$(out)/command: FORCE
	@mkdir -p $(out)
	@printf '%s\n' "$$EDB_COMMAND" | cmp -s - $@ || printf '%s\n' "$$EDB_COMMAND" > $@

$(out)/%.o: src/%.c $(out)/command
	$(compile) -MMD -MP -c $< -o $@

$(out)/libedb25519.a: $(objects)
	rm -f $@
	$(AR) rcs $@ $^

$(out)/$(soname): $(objects)
	$(compile) $(LDFLAGS) $(shared) -o $@

amalgamation: $(out)/amalgamation/edb25519.c

$(out)/amalgamation/edb25519.c: FORCE
	@mkdir -p $(@D)
	cp include/edb25519.h $(@D)
	$(AWK) -v variant=$(variant_$(VARIANT)) -f tools/amalgamate.awk $(sort $(wildcard src/*.c)) > $@

# For boot loaders. The linker keeps what CALLS reach, so nothing unused is left, whatever the flags
# of the final link.
verify-only: $(objects)
	@mkdir -p $(out)/$@
	$(CC) $(CFLAGS) -nostdlib -r -Wl,--gc-sections $(CALLS:%=-Wl,--require-defined=%) $^ \
	    -o $(out)/$@/edb25519.o
	rm -f $(out)/$@/libedb25519.a
	$(AR) rcs $(out)/$@/libedb25519.a $(out)/$@/edb25519.o
	cp include/edb25519.h $(out)/$@

examples: $(patsubst %.c,$(out)/%,$(wildcard examples/*.c))

$(out)/examples/%: examples/%.c $(out)/libedb25519.a
	@mkdir -p $(@D)
	$(compile) $(LDFLAGS) $^ -o $@

$(out)/%$(exe): tools/%.c $(out)/libedb25519.a
	$(compile) $(LDFLAGS) $^ -o $@

$(out)/self_test_shared$(exe): tools/self_test.c $(out)/$(soname)
	$(compile) $(LDFLAGS) $^ -o $@

# LD_LIBRARY_PATH may name an installed copy, which must not stand in for this one.
self_tests := $(out)/self_test$(exe) $(out)/self_test_shared$(exe)
run_self_tests = $(RUN) $(out)/self_test$(exe) && DYLD_LIBRARY_PATH="$(out)" \
	LD_LIBRARY_PATH="$(out)$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}" $(RUN) $(out)/self_test_shared$(exe)

check: $(self_tests)
	$(run_self_tests)

check-if-runnable: $(self_tests)
	@if $(RUN) $(out)/self_test$(exe) only-start >/dev/null 2>&1; then $(run_self_tests); else \
	    echo "warning: edb25519 is NOT TESTED, as this machine cannot run the build." \
	        "Call edb_self_test() on the target, or set RUN to an emulator." >&2; fi

stack: $(out)/stack_probe
	$(RUN) $<

install: all $(if $(filter no,$(SELF_TEST)),,check-if-runnable)
	install -d "$(root)/include" "$(root)/lib/pkgconfig" "$(cmake_dir)"
	install -m 644 include/edb25519.h "$(root)/include"
	install -m 644 $(out)/libedb25519.a "$(root)/lib"
	$(install_shared)
	{ printf 'prefix=%s\n' "$(prefix)" | sed 's/ /\\ /g'; \
	  sed 's/@VERSION@/$(version)/; s/@VARIANT@/$(VARIANT)/' edb25519.pc.in; \
	} > "$(root)/lib/pkgconfig/edb25519.pc"
	install -m 644 cmake/edb25519-config.cmake "$(cmake_dir)"
	sed 's/@VERSION@/$(version)/' cmake/edb25519-config-version.cmake.in \
	    > "$(cmake_dir)/edb25519-config-version.cmake"
	chmod 644 "$(root)/lib/pkgconfig/edb25519.pc" "$(cmake_dir)/edb25519-config-version.cmake"

test-long-messages: $(out)/$(soname)
	python3 -B tests/long_messages.py $(abspath $<)

COUNTS ?= 4 16 64 256 1024
.PHONY: bench-batch
bench-batch: $(out)/batch_benchmark
	$< $(COUNTS)

# Removes only what was built here, as BUILD may name a folder with other files in it.
clean:
	rm -rf $(addprefix $(BUILD)/,$(patsubst variant_%,%,$(filter variant_%,$(.VARIABLES))))
	@rmdir $(BUILD) 2>/dev/null || true

-include $(objects:.o=.d)
