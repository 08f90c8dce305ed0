// Trains BDTs of three classes and of a value on folder/events.csv, and writes the reader's answers, one output after another.
#include <fstream>

void train(TTree& events, bool isValue, const std::map<std::string, std::string>& methods) {
  TMVA::Factory factory("peer", TString("Silent:!DrawProgressBar:AnalysisType=") + (isValue ? "Regression" : "Multiclass"));
  TMVA::DataLoader loader("trained");
  TMVA::Reader reader("Silent");
  float inputs[3];
  for (int i = 0; i < 3; i++) {
    const TString name(char('a' + i));
    loader.AddVariable(name);
    reader.AddVariable(name, inputs + i);
  }
  if (isValue) {
    loader.AddTarget("50+a*c");
    loader.AddRegressionTree(&events);
  } else {
    loader.AddTree(&events, "low", 1, "label == 0 && c < 0");
    loader.AddTree(&events, "Signal", 1, "label == 1");
    loader.AddTree(&events, "high", 1, "label == 0 && c >= 0");
  }
  loader.PrepareTrainingAndTestTree("", "SplitMode=Alternate:!V");
  for (auto& [name, options] : methods) factory.BookMethod(&loader, TMVA::Types::kBDT, name, "!H:!V:NTrees=15:" + options);
  factory.TrainAllMethods();

  for (auto& [name, options] : methods) {
    reader.BookMVA(name, "trained/weights/peer_" + name + ".weights.xml");
    std::ofstream answers(name + ".txt");
    answers.precision(17);
    for (int output = 0; output < (isValue ? 1 : 3); output++) {
      for (Long64_t entry = 0; entry < events.GetEntries(); entry++) {
        events.GetEntry(entry);
        for (int i = 0; i < 3; i++) inputs[i] = events.GetLeaf(TString(char('a' + i)))->GetValue();
        answers << (isValue ? reader.EvaluateRegression(name) : reader.EvaluateMulticlass(name))[output] << '\n';
      }
    }
  }
}

void train_tmva_targets(std::string folder) {
  gSystem->ChangeDirectory(folder.c_str());
  TTree events("events", "");
  events.ReadFile("events.csv", "", ',');
  train(events, false, {{"three", "BoostType=Grad"}, {"three_normalised", "BoostType=Grad:VarTransform=N"}});
  train(events, true,
        {{"value", "BoostType=Grad"},
         {"value_normalised", "BoostType=Grad:VarTransform=N"},
         {"value_bagged", "BoostType=Bagging"},
         {"value_median", "BoostType=AdaBoostR2"}});
}
