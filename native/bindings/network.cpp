#include "kernels/network.h"

#include <algorithm>

#include "bindings/columns.h"

namespace separatrix {
namespace {

NetworkShape shapeOf(Fields fields, size_t parameters) {
  const auto sizes = fields.get<std::vector<uint32_t>>("sizes");
  require(sizes.size() >= 2, "inputs and outputs");
  require(std::count(sizes.begin(), sizes.end(), 0u) == 0, "no empty layer");
  const auto activation = fields.get<uint8_t>("activation");
  require(activation <= static_cast<uint8_t>(Activation::kSilu), "a known activation");
  const NetworkShape shape{{sizes.begin(), sizes.end()}, static_cast<Activation>(activation)};
  require(parameters == shape.offset(shape.layers()), "the parameters of that shape");
  return shape;
}

void checkedOutputs(Fields shapeFields, std::span<const float> parameters, FloatColumns inputs,
                    OutputColumns outputs) {
  require(eventCount(inputs) == eventCount(outputs), "outputs for each event");
  const NetworkShape shape = shapeOf(shapeFields, parameters.size());
  require(shape.sizes[0] == inputs.size() && shape.sizes.back() == outputs.size(),
          "the inputs and outputs of that shape");
  networkOutputs(shape, parameters, inputs, outputs);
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

struct Training {
  NetworkShape shape;
  NetworkState state;
  NetworkData events;
  StepSettings settings;
};

Training readTraining(Fields fields, std::span<const uint32_t> order, Fields given) {
  const auto shapeFields = fields.get<Fields>("shape"), stateFields = fields.get<Fields>("state"),
             eventFields = fields.get<Fields>("data");
  const auto part = [&](const char* name) { return stateFields.get<std::span<float>>(name); };
  const NetworkState state{part("parameters"), part("meanGradient"), part("meanSquare"), part("averaged")};
  const size_t size =
      eventCount<float>({state.parameters, state.meanGradient, state.meanSquare, state.averaged});
  const NetworkData events{eventFields.get<std::vector<std::span<const float>>>("panels"),
                           eventFields.get<std::span<const uint8_t>>("labels"),
                           eventFields.get<std::span<const float>>("weights")};
  const size_t count = events.labels.size();
  require(events.weights.size() == count, "a label and weight for each event");
  const NetworkShape shape = shapeOf(shapeFields, size);
  requirePanels(events.panels, shape.sizes[0], count);
  requireIndices(order, count);
  const StepSettings settings{.batch = given.get<uint32_t>("batch"),
                              .stepsDone = given.get<size_t>("stepsDone"),
                              .eventsDone = given.get<size_t>("eventsDone"),
                              .rate = given.get<float>("rate"),
                              .decay = given.get<float>("decay"),
                              .dropout = given.get<float>("dropout"),
                              .sparsity = given.get<float>("sparsity"),
                              .averaging = given.get<float>("averaging"),
                              .wrongSideLimit = given.get<float>("wrongSideLimit"),
                              .seed = given.get<uint32_t>("seed")};
  require(settings.batch > 0, "a batch of at least one event");
  require(settings.dropout >= 0 && settings.dropout < 1, "a dropout below 1");
  return {shape, state, events, settings};
}

template <class Value>
void requireBatch(const Training& training, size_t count, const std::vector<std::span<Value>>& columns) {
  require(count <= training.settings.batch, "no more than a batch");
  require(eventCount(columns) == count && columns.size() == training.shape.sizes.back(),
          "a value for each output of each event");
}

void checkedBatchOutputs(Fields fields, std::span<const uint32_t> batch, Fields given,
                         OutputColumns outputs) {
  const Training training = readTraining(fields, batch, given);
  requireBatch(training, batch.size(), outputs);
  batchOutputs(training.shape, training.state.parameters, training.events, batch, training.settings, outputs);
}

void checkedStep(Fields fields, std::span<const uint32_t> batch, Fields given, FloatColumns gradients) {
  const Training training = readTraining(fields, batch, given);
  requireBatch(training, batch.size(), gradients);
  stepNetwork(training.shape, training.state, training.events, batch, training.settings, gradients);
}

double checkedTrain(Fields fields, std::span<const uint32_t> order, Fields given) {
  const Training training = readTraining(fields, order, given);
  require(training.shape.sizes.back() == 1, "one output for the log-loss");
  return trainNetwork(training.shape, training.state, training.events, order, training.settings);
}

const Export exported[] = {{"networkOutputs", bind<checkedOutputs>},
                           {"batchOutputs", bind<checkedBatchOutputs>},
                           {"stepNetwork", bind<checkedStep>},
                           {"trainNetwork", bind<checkedTrain>}};

}  // namespace
}  // namespace separatrix
