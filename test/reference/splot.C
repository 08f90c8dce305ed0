// Fits m_b with RooFit, and prints the parameters and RooStats's sWeights.
void splot(const char* path, double low, double high, bool hasTail, bool isLinear) {
  RooMsgService::instance().setGlobalKillBelow(RooFit::ERROR);
  TFile file(path);
  RooRealVar mass("m_b", "", low, high);
  RooDataSet data("data", "", mass, RooFit::Import(*file.Get<TTree>("tree")));
  RooRealVar mean("mean", "", 5.37, 5.3, 5.45), width("width", "", 0.02, 0.005, 0.1);
  RooRealVar start("start", "", 1.5, 0.1, 10), power("power", "", 3, 0.1, 200);
  RooRealVar slope("slope", "", isLinear ? -0.5 : -2, isLinear ? -1 : -10, 1);
  RooRealVar signal("signal", "", 4000, 0, 3e4), background("background", "", 1e4, 0, 3e4);
  RooGaussian gaussian("gaussian", "", mass, mean, width);
  RooCBShape ball("ball", "", mass, mean, width, start, power);
  RooExponential exponential("exponential", "", mass, slope);
  RooChebychev line("line", "", mass, RooArgList(slope));
  RooAbsPdf& peak = hasTail ? static_cast<RooAbsPdf&>(ball) : gaussian;
  RooAbsPdf& continuum = isLinear ? static_cast<RooAbsPdf&>(line) : exponential;
  RooAddPdf model("model", "", RooArgList(peak, continuum), RooArgList(signal, background));
  model.fitTo(data, RooFit::PrintLevel(-1), RooFit::Strategy(2), RooFit::Offset(true));

  printf("{\"parameters\": [");
  for (auto* own : {&signal, &background, &mean, &width})
    printf("%s[%.9g, %.9g]", own == &signal ? "" : ",", own->getVal(), own->getError());
  for (auto* own : {&mean, &width, &start, &power, &slope}) own->setConstant();
  RooStats::SPlot weights("weights", "", data, &model, RooArgList(signal, background));
  printf("], \"sWeights\": [");
  for (int row = 0; row < data.numEntries(); row++)
    printf("%s[%.7g, %.7g]", row ? "," : "", weights.GetSWeight(row, "signal"), weights.GetSWeight(row, "background"));
  printf("]}\n");
}
