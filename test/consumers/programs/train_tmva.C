// Trains BDTs in TMVA on folder/events.csv, and writes the reader's answer for each event beside their weights.
#include <fstream>

void train_tmva(std::string folder) {
  gSystem->ChangeDirectory(folder.c_str());
  TTree events("events", "");
  events.ReadFile("events.csv", "", ',');

  const std::vector<std::pair<std::string, std::string>> methods = {
      {"ada", "BoostType=AdaBoost"},
      {"purity", "BoostType=AdaBoost:UseYesNoLeaf=False"},
      {"real", "BoostType=RealAdaBoost"},
      {"bagging", "BoostType=Bagging:UseRandomisedTrees:UseNvars=2"},
      {"pruned", "BoostType=AdaBoost:PruneMethod=CostComplexity:PruneStrength=5:MaxDepth=6"},
      {"grad", "BoostType=Grad:Shrinkage=0.3"},
      {"preselected", "BoostType=AdaBoost:DoPreselection"},
      {"preselected_grad", "BoostType=Grad:DoPreselection"},
      {"normalised", "BoostType=Grad:VarTransform=N"},
      {"decorrelated", "BoostType=AdaBoost:VarTransform=D"},
      {"principal", "BoostType=Grad:VarTransform=P"},
      {"gaussian", "BoostType=Grad:VarTransform=G"},
      {"uniform", "BoostType=AdaBoost:VarTransform=U"},
      {"chained", "BoostType=Grad:VarTransform=N,G,D"},
      {"of_signal", "BoostType=Grad:VarTransform=G_Signal,D_Background"},
      {"of_some", "BoostType=Grad:VarTransform=D(_V0_,_V2_),N(_V1_)"},
      {"fisher", "BoostType=AdaBoost:UseFisherCuts:MinLinCorrForFisher=0.1"},
  };
  const std::vector<std::string> variables = {"a", "total := a+b", "abs(c)*2", "n"};

  TMVA::Factory factory("peer", "Silent:!DrawProgressBar:AnalysisType=Classification");
  TMVA::DataLoader loader("trained");
  for (auto& variable : variables) loader.AddVariable(variable, variable == "n" ? 'I' : 'F');
  loader.AddSpectator("b");
  loader.AddTree(&events, "Signal", 1, "label == 1");
  loader.AddTree(&events, "Background", 1, "label == 0");
  loader.PrepareTrainingAndTestTree("", "SplitMode=Alternate:!V");
  for (auto& [name, options] : methods)
    factory.BookMethod(&loader, TMVA::Types::kBDT, name, "!H:!V:NTrees=25:" + options);
  factory.TrainAllMethods();

  TMVA::Reader reader("Silent");
  float inputs[4], spectator;
  std::vector<TTreeFormula*> formulas;
  for (auto& variable : variables) {
    reader.AddVariable(variable, inputs + formulas.size());
    const size_t label = variable.find(":=");
    formulas.push_back(new TTreeFormula("", variable.substr(label == variable.npos ? 0 : label + 2).c_str(), &events));
  }
  reader.AddSpectator("b", &spectator);
  for (auto& [name, options] : methods) {
    reader.BookMVA(name, "trained/weights/peer_" + name + ".weights.xml");
    std::ofstream answers(name + ".txt");
    answers.precision(17);
    for (Long64_t entry = 0; entry < events.GetEntries(); entry++) {
      events.GetEntry(entry);
      for (size_t i = 0; i < formulas.size(); i++) inputs[i] = formulas[i]->EvalInstance();
      answers << reader.EvaluateMVA(name) << '\n';
    }
  }
}
