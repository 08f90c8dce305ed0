// Feeds a model's inputs, as a tree, to RDataFrame and TTree::Draw.
#include <TCut.h>
#include <TTree.h>

#include <ROOT/RDataFrame.hxx>

#include "answer.h"

inline TTree* treeOf(const std::string& model, const std::vector<std::string>& names) {
  auto tree = new TTree("events", "");
  static float values[100];
  static Long64_t id;
  tree->Branch("event", &id, "event/L");
  for (size_t i = 0; i < names.size(); i++) tree->Branch(names[i].c_str(), values + i, (names[i] + "/F").c_str());
  answer(model, "unused", [&](const std::vector<float>& x, long long event) {
    std::copy(x.begin(), x.end(), values);
    id = event;
    return tree->Fill();
  });
  return tree;
}

template <class Answer = double>
void inDataFrame(const std::string& model, TTree* tree, ROOT::RDF::RNode (*snippet)(ROOT::RDF::RNode),
                 const char* column = "score") {
  auto scores = *snippet(ROOT::RDataFrame(*tree)).Take<Answer>(column);
  size_t row = 0;
  answer(model, "RDataFrame", [&](const std::vector<float>&, long long) { return scores[row++]; });
}

inline void inDraw(const std::string& model, TTree* tree, TCut (*snippet)(TTree*)) {
  std::vector<int> passes(tree->GetEntries());
  const Long64_t count = tree->Draw("Entry$", snippet(tree), "goff");
  for (Long64_t i = 0; i < count; i++) passes[tree->GetV1()[i]] = 1;
  size_t row = 0;
  answer(model, "Draw", [&](const std::vector<float>&, long long) { return passes[row++]; });
}
