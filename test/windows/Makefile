# Links the addon for Windows with MinGW, once for each instruction set. scripts/windows.js sets OUT and HEADERS.
SHELL := bash
CXX := x86_64-w64-mingw32-g++-posix
# MSVC has none of GNU's extensions. A thread's whole stack is 512 kB on macOS, and 1 MB on Windows.
checks := -Wall -Wextra -Wpedantic -Werror -Wframe-larger-than=131072
# GCC cannot align Windows's stack for AVX, so its aligned moves would fault.
flags := -std=c++20 -ffp-contract=off -fno-math-errno -fno-trapping-math -Wa,-muse-unaligned-vector-move \
  $(checks) -Inative -isystemnode_modules/node-addon-api -isystem$(HEADERS) -MMD -MP -DNOMINMAX \
  -DNAPI_VERSION=8 -DNAPI_CPP_EXCEPTIONS -DNODE_ADDON_API_DISABLE_DEPRECATED -DNODE_API_NO_EXTERNAL_BUFFERS_ALLOWED

objects = $(patsubst %.cpp,$(OUT)/$(1)/%.o,$(shell node scripts/native-sources.js $(2)))

# It takes a folder for objects, their own flags, and the headers that are read only once, as they take much of the time.
define compile
$(OUT)/$(1)/first.h.gch: test/windows/Makefile
	mkdir -p $$(@D)
	printf '#include <%s>\n' $(3) >$$(basename $$@)
	$(CXX) $(flags) $(2) -MF $$@.d $$(basename $$@) -o $$@
$(OUT)/$(1)/%.o: %.cpp $(OUT)/$(1)/first.h.gch
	mkdir -p $$(@D)
	$(CXX) $(flags) $(2) -include $(OUT)/$(1)/first.h -c $$< -o $$@
endef

# It takes the addon's name, and the flag for its instruction set.
define addon
all: $(OUT)/Release/$(1).node
$(OUT)/Release/$(1).node: $(call objects,common,bindings) $(call objects,$(1),kernels) $(OUT)/libnode.a
	mkdir -p $$(@D)
	$(CXX) -shared -static -s $$^ -o $$@
$(call compile,$(1),-O1 $(2),algorithm array bit cmath functional memory numeric optional span stdexcept vector)
endef
$(eval $(call addon,separatrix,))
$(eval $(call addon,separatrix-avx2,-march=x86-64-v3))
$(eval $(call addon,separatrix-avx512,-march=x86-64-v4))
$(eval $(call compile,common,,bindings/binding.h))

$(OUT)/libnode.a:
	(echo EXPORTS; grep -ohE '\b(napi|node_api)_\w+' $(HEADERS)/{node,js_native}_api.h | sort -u) >$@.def
	x86_64-w64-mingw32-dlltool --dllname node.exe --input-def $@.def --output-lib $@

# Rust's libraries take random bytes from a part of Windows 10 that Wine 8 lacks.
all: $(OUT)/bcryptprimitives.dll
$(OUT)/bcryptprimitives.dll:
	printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >$@.def
	$(CXX) -shared -nostdlib -Wl,--entry=0 $@.def -o $@

all: $(OUT)/children.exe
$(OUT)/children.exe: test/windows/children.cpp
	$(CXX) -std=c++20 -static -s $< -o $@

-include $(shell find $(OUT) -name '*.d')
