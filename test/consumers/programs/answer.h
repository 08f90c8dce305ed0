// Feeds a model's inputs, an event ID and then the features on each line, to a consumer.
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

inline void print(std::ostream& out, double value) { out << value << '\n'; }

template <class Value>
void print(std::ostream& out, const std::vector<Value>& values) {
  for (const Value value : values) print(out, value);
}

template <class Score>
void answer(const std::string& model, const std::string& consumer, Score score) {
  std::ifstream inputs(model + ".inputs");
  std::ofstream answers(model + "." + consumer);
  answers.precision(17);
  for (std::string line; std::getline(inputs, line);) {
    std::istringstream words(line);
    long long event;
    words >> event;
    std::vector<float> x;
    for (std::string word; words >> word;) x.push_back(std::strtof(word.c_str(), nullptr));
    print(answers, score(x, event));
  }
}
