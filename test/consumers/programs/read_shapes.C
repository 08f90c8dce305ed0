// Prints each histogram of a file on a line: its name, then each bin's low edge, content and error.
void read_shapes(const char *path) {
  TFile file(path);
  for (auto *key : *file.GetListOfKeys()) {
    auto *histogram = file.Get<TH1>(key->GetName());
    printf("histogram %s", key->GetName());
    for (int bin = 1; bin <= histogram->GetNbinsX(); bin++)
      printf(" %.17g %.17g %.17g", histogram->GetBinLowEdge(bin), histogram->GetBinContent(bin),
             histogram->GetBinError(bin));
    printf("\n");
  }
}
