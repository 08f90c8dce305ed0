// Prints the counts, the histograms' integrals and the test AUCs that a results file holds.
double aucOf(TTree* tree, std::string score) {
  const Long64_t count = tree->Draw((score + ":classID").c_str(), "", "goff");
  const double *scores = tree->GetV1(), *classes = tree->GetV2();
  double wins = 0, pairs = 0;
  for (Long64_t s = 0; s < count; s++) {
    for (Long64_t b = 0; b < count; b++) {
      if (classes[s] != 0 || classes[b] != 1) continue;
      wins += (scores[s] > scores[b]) + 0.5 * (scores[s] == scores[b]);
      pairs++;
    }
  }
  return wins / pairs;
}

void read_results(std::string path) {
  TFile file(path.c_str());
  auto train = file.Get<TTree>("TrainTree"), test = file.Get<TTree>("TestTree");
  const char* isSignal = "className == \"Signal\" && sample == \"signal\" && weight == 0.5";
  std::cout.precision(12);
  std::cout << train->GetEntries() + test->GetEntries() << ' ' << train->GetEntries(isSignal) + test->GetEntries(isSignal);
  for (auto name : {"score_signal", "score_background", "score_data"}) std::cout << ' ' << file.Get<TH1D>(name)->Integral();
  std::cout << ' ' << aucOf(test, "score") << ' ' << aucOf(test, "score2_fisher") << '\n';
}
