// Reads cells that are parted by spaces. A text or a list comes after its length.
#include <cstdlib>
#include <istream>
#include <string>
#include <vector>

template <class Integer>
void read(std::istream& cells, Integer& value) {
  cells >> value;
}

inline void read(std::istream& cells, double& value) {
  std::string word;
  cells >> word;
  value = std::strtod(word.c_str(), nullptr);
}

inline void read(std::istream& cells, std::string& text) {
  std::size_t length = 0;
  cells >> length;
  text.resize(length);
  cells.ignore().read(&text[0], static_cast<std::streamsize>(length));
}

template <class Element>
void read(std::istream& cells, std::vector<Element>& list) {
  std::size_t length = 0;
  cells >> length;
  list.resize(length);
  for (Element& element : list) read(cells, element);
}
