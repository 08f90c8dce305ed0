// Times TMVA's gradient-boosted BDT, and prints the seconds and the AUC on the test table.
#include <TMVA/DataLoader.h>
#include <TMVA/Factory.h>
#include <TROOT.h>

#include <filesystem>
#include <fstream>

template <class T>
std::vector<T> readAll(const std::string& path) {
  std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

void addEvents(TMVA::DataLoader& loader, const std::string& folder, int features,
               TMVA::Types::ETreeType use) {
  std::vector<std::vector<float>> columns;
  for (int index = 0; index < features; index++)
    columns.push_back(readAll<float>(folder + "/" + std::to_string(index) + ".f32"));
  const auto labels = readAll<uint8_t>(folder + "/labels.u8");
  for (size_t row = 0; row < labels.size(); row++) {
    std::vector<double> event;
    for (const auto& column : columns) event.push_back(column[row]);
    loader.AddEvent(labels[row] ? "Signal" : "Background", use, event, 1);
  }
}

void tmva(const char* train, const char* test, int features, int trees, int depth, double rate, int cuts,
          int threads) {
  ROOT::EnableImplicitMT(threads);
  TMVA::Factory factory(
      "bench", "Silent:!DrawProgressBar:!ModelPersistence:Transformations=I:AnalysisType=Classification");
  TMVA::DataLoader loader;
  for (int index = 0; index < features; index++) loader.AddVariable(Form("x%d", index), 'F');
  addEvents(loader, train, features, TMVA::Types::kTraining);
  addEvents(loader, test, features, TMVA::Types::kTesting);
  loader.PrepareTrainingAndTestTree("", "NormMode=EqualNumEvents");
  auto* method = factory.BookMethod(
      &loader, TMVA::Types::kBDT, "BDT",
      Form("BoostType=Grad:NTrees=%d:MaxDepth=%d:Shrinkage=%g:nCuts=%d:MinNodeSize=0.01%%", trees, depth,
           rate, cuts));
  factory.TrainAllMethods();
  factory.TestAllMethods();
  printf("measured %f %f\n", method->GetTrainTime(), factory.GetROCIntegral(&loader, "BDT"));
}
