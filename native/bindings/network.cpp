#include "kernels/network.h"

#include <algorithm>

#include "bindings/columns.h"

namespace separatrix {
namespace {

NetworkShape shapeOf(Fields fields, size_t parameters) {
  const auto sizes = fields.get<std::vector<uint32_t>>("sizes");
  require(sizes.size() >= 2 && sizes.back() == 1, "inputs and one output");
  require(std::count(sizes.begin(), sizes.end(), 0u) == 0, "no empty layer");
  const NetworkShape shape{{sizes.begin(), sizes.end()}, fields.get<bool>("tanh")};
  require(parameters == shape.offset(shape.layers()), "the parameters of that shape");
  return shape;
}

void checkedMargins(Fields shapeFields, std::span<const float> parameters, FloatColumns inputs,
                    std::span<double> margins) {
  require(eventCount(inputs) == margins.size(), "a margin for each event");
  const NetworkShape shape = shapeOf(shapeFields, parameters.size());
  require(shape.sizes[0] == inputs.size(), "the inputs of that shape");
  networkMargins(shape, parameters, inputs, margins);
}

void requirePanels(const std::vector<std::span<const float>>& panels, size_t width, size_t rows) {
  require(!panels.empty() && !panels[0].empty() && panels[0].size() % width == 0, "panels of whole rows");
  size_t left = rows * width;
  for (const auto panel : panels) {
    require(panel.size() == std::min(left, panels[0].size()), "panels of one size");
    left -= panel.size();
  }
  require(left == 0, "a row for each event");
}

double checkedTrain(Fields shapeFields, Fields stateFields, Fields eventFields,
                    std::span<const uint32_t> order, Fields given) {
  const auto part = [&](const char* name) { return stateFields.get<std::span<float>>(name); };
  const NetworkState state{part("parameters"), part("meanGradient"), part("meanSquare"), part("averaged")};
  const size_t size =
      eventCount<float>({state.parameters, state.meanGradient, state.meanSquare, state.averaged});
  const NetworkEvents events{eventFields.get<std::vector<std::span<const float>>>("panels"),
                             eventFields.get<std::span<const uint8_t>>("labels"),
                             eventFields.get<std::span<const float>>("weights")};
  const size_t count = events.labels.size();
  require(events.weights.size() == count, "a label and weight for each event");
  const NetworkShape shape = shapeOf(shapeFields, size);
  requirePanels(events.panels, shape.sizes[0], count);
  requireIndices(order, count);
  const StepSettings settings{.batch = given.get<uint32_t>("batch"),
                              .stepsDone = given.get<size_t>("stepsDone"),
                              .rate = given.get<float>("rate"),
                              .decay = given.get<float>("decay"),
                              .dropout = given.get<float>("dropout"),
                              .averaging = given.get<float>("averaging"),
                              .wrongSideLimit = given.get<float>("wrongSideLimit"),
                              .seed = given.get<uint32_t>("seed")};
  require(settings.batch > 0, "a batch of at least one event");
  require(settings.dropout >= 0 && settings.dropout < 1, "a dropout below 1");
  return trainNetwork(shape, state, events, order, settings);
}

const Export exported[] = {{"networkMargins", bind<checkedMargins>}, {"trainNetwork", bind<checkedTrain>}};

}  // namespace
}  // namespace separatrix
