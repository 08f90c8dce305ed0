#include "bindings/binding.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

std::vector<double> rehearsedSeconds() {
  const Rehearsal times = endRehearsal();
  return {times.inTasks, times.inLongestTasks, times.onBusiestThreads};
}

const Export exported[] = {{"startRehearsal", bind<startRehearsal>},
                           {"endRehearsal", bind<rehearsedSeconds>}};

}  // namespace
}  // namespace separatrix
