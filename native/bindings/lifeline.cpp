#include <cerrno>
#include <cstdlib>
#include <thread>

#include "bindings/binding.h"

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace separatrix {
namespace {

// A job blocks the main thread, so only another can notice. A JavaScript worker takes 20 ms to start.
void exitWhenInputEnds() {
  std::thread([] {
    for (char byte; ::read(0, &byte, 1) < 0 && errno == EINTR;) continue;
    std::_Exit(EXIT_FAILURE);
  }).detach();
}

const Export exported[] = {{"exitWhenInputEnds", bind<exitWhenInputEnds>}};

}  // namespace
}  // namespace separatrix
