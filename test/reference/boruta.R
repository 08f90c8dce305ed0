# Prints the verdicts of R's Boruta as JSON. Arguments: a CSV with a header and the label last, and the forests to grow.
# It takes minutes, so boruta.test.ts reads the verdicts that it gave from boruta-verdicts.json.
arguments <- commandArgs(trailingOnly = TRUE)
events <- read.csv(arguments[1])
label <- ncol(events)
set.seed(1)
found <- Boruta::Boruta(events[-label], factor(events[[label]]), maxRuns = as.integer(arguments[2]) + 1)
verdicts <- found$finalDecision
cat("{", paste0('"', names(verdicts), '": "', tolower(verdicts), '"', collapse = ", "), "}\n")
