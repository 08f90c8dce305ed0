# Builds the addon under a sanitiser. scripts/sanitisers.js sets OUT, SANITISE, ARCH and INCLUDES.
sources := $(shell find native -name '*.cpp') test/sanitisers/allocator.cpp
objects := $(sources:%.cpp=$(OUT)/%.o)
flags := -std=c++20 -g1 -fPIC -fno-omit-frame-pointer -fvisibility=hidden -ffp-contract=off -fno-math-errno \
  -fsanitize=$(SANITISE) -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS $(ARCH) -Inative $(INCLUDES) \
  -DNODE_GYP_MODULE_NAME=separatrix -DNAPI_VERSION=8 -DNAPI_CPP_EXCEPTIONS

$(OUT)/separatrix.node: $(objects) native/kernels native/bindings
	$(CXX) -shared -fsanitize=$(SANITISE) -Wl,-Bsymbolic $(objects) -o $@

$(OUT)/%.o: %.cpp
	mkdir -p $(@D)
	$(CXX) $(flags) -O$(if $(findstring /bindings/,$<),0,1) -MMD -MP -c $< -o $@

-include $(objects:.o=.d)
