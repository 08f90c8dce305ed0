constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline bool holds(std::size_t size, double index) { return index >= 0 && index < static_cast<double>(size); }

// RDataFrame passes a branch of characters as a list of them, with or without a NUL at its end.
template <class Text>
auto text_of(const Text& text, int) -> decltype(text.begin(), std::string()) {
  return std::string(text.begin(), std::find(text.begin(), text.end(), '\0'));
}
inline std::string text_of(const char* text, long) { return text; }

// An integer of 64 bits is held in two doubles, as high * 2^32 + low.
template <class Integer>
double low_limb(Integer value) {
  return static_cast<double>(value & 0xffffffff);
}
template <class Integer>
double high_limb(Integer value) {
  return static_cast<double>((value - (value & 0xffffffff)) / 0x100000000);
}
inline long long of_limbs(double high, double low) {
  const auto upper = static_cast<unsigned long long>(static_cast<long long>(high));
  return static_cast<long long>((upper << 32) + static_cast<unsigned long long>(low));
}

inline double bitwise_and(double a, double b) {
  if (!(std::fabs(a) < 9e18 && std::fabs(b) < 9e18)) return kMissing;
  return static_cast<double>(static_cast<long long>(a) & static_cast<long long>(b));
}

// It skips missing elements, and gives 0 if none is left.
struct Reduction {
  double sum = 0, min = 0, max = 0;
  bool empty = true;
  void add(double value) {
    if (std::isnan(value)) return;
    sum += value;
    if (empty || value < min) min = value;
    if (empty || value > max) max = value;
    empty = false;
  }
};

struct Row {
  Inputs features;
  bool scored;
  long long event;
};

template <class Answer>
Answer scores_of(const Row& row, Answer (*answer)(Inputs, long long), const Answer& missing) {
  return row.scored ? answer(row.features, row.event) : missing;
}
template <class Answer>
std::vector<Answer> scores_of(const std::vector<Row>& rows, Answer (*answer)(Inputs, long long), const Answer& missing) {
  std::vector<Answer> scores;
  for (const Row& row : rows) scores.push_back(scores_of(row, answer, missing));
  return scores;
}

inline Inputs features_of(const Row& row) { return row.features; }
inline std::vector<Inputs> features_of(const std::vector<Row>& rows) {
  std::vector<Inputs> features;
  for (const Row& row : rows) features.push_back(row.features);
  return features;
}
