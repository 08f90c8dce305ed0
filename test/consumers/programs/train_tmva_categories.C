// Trains TMVA's Category method on folder/events.csv, and writes the reader's answer for each event.
#include <fstream>

void train_tmva_categories(std::string folder) {
  gSystem->ChangeDirectory(folder.c_str());
  TTree events("events", "");
  events.ReadFile("events.csv", "", ',');

  // Events with n above 3 are in neither, and TMVA cannot train with those.
  const std::vector<std::string> cuts = {"n < 2 && abs(c) < 1", "(n < 4) * (n >= 2 || abs(c) >= 1)"};
  const std::vector<std::string> variables = {"a", "a+b", "c"};
  const std::vector<std::tuple<std::string, TMVA::Types::EMVA, std::string>> methods = {
      {"trees", TMVA::Types::kBDT, "NTrees=10:BoostType=Grad"},
      {"purities", TMVA::Types::kBDT, "NTrees=10:UseYesNoLeaf=False"},
      {"reordered", TMVA::Types::kBDT, "NTrees=10:BoostType=Grad"},
      {"fishers", TMVA::Types::kFisher, "Fisher"},
      {"lds", TMVA::Types::kLD, "VarTransform=N"},
  };
  for (auto& [name, type, options] : methods) {
    // This method does not train without a file for its plots.
    TFile plots("plots.root", "RECREATE");
    TMVA::Factory factory("peer", &plots, "Silent:!DrawProgressBar:AnalysisType=Classification");
    TMVA::DataLoader loader("categories");
    for (auto& variable : variables) loader.AddVariable(variable, 'F');
    loader.AddSpectator("n");
    loader.AddTree(&events, "Signal", 1, "label == 1 && n < 4");
    loader.AddTree(&events, "Background", 1, "label == 0 && n < 4");
    loader.PrepareTrainingAndTestTree("", "SplitMode=Alternate:!V");
    auto category = dynamic_cast<TMVA::MethodCategory*>(factory.BookMethod(&loader, TMVA::Types::kCategory, name, ""));
    category->AddMethod(cuts[0].c_str(), "a:a+b:c", type, name + "1", "!H:!V:" + options);
    // The reader gives a BDT the first variables of the whole list, whichever it was trained on.
    const bool isReordered = type != TMVA::Types::kBDT || name == "reordered";
    category->AddMethod(cuts[1].c_str(), isReordered ? "a+b:a" : "a:a+b", type, name + "2", "!H:!V:" + options);
    factory.TrainAllMethods();

    TMVA::Reader reader("Silent");
    float values[4];
    std::vector<TTreeFormula*> formulas;
    auto place = [&](const std::string& text) {
      formulas.push_back(new TTreeFormula("", text.c_str(), &events));
      return values + formulas.size() - 1;
    };
    for (auto& variable : variables) reader.AddVariable(variable, place(variable));
    reader.AddSpectator("n", place("n"));
    reader.BookMVA(name, "categories/weights/peer_" + name + ".weights.xml");
    std::ofstream answers(name + ".txt");
    answers.precision(17);
    for (Long64_t entry = 0; entry < events.GetEntries(); entry++) {
      events.GetEntry(entry);
      for (size_t i = 0; i < formulas.size(); i++) values[i] = formulas[i]->EvalInstance();
      answers << reader.EvaluateMVA(name) << '\n';
    }
  }
}
