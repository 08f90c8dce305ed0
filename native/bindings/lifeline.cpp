#include <cerrno>
#include <cstdlib>
#include <thread>

#include "bindings/binding.h"

#if !defined(_WIN32)
#include <unistd.h>
#endif

namespace separatrix {
namespace {

// A job blocks the main thread, so only another can notice. A JavaScript worker takes 20 ms to start. On
// Windows libuv ends children with their parent, and a blocked read could hold up the loading of libraries.
void exitWhenInputEnds() {
#if !defined(_WIN32)
  std::thread([] {
    for (char byte; ::read(0, &byte, 1) < 0 && errno == EINTR;) continue;
    std::_Exit(EXIT_FAILURE);
  }).detach();
#endif
}

const Export exported[] = {{"exitWhenInputEnds", bind<exitWhenInputEnds>}};

}  // namespace
}  // namespace separatrix
