"""scikit-learn's forest, AdaBoost or single tree, told apart by the settings that the row gives."""

from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import bench

train, test = bench.load(bench.given["train"]), bench.load(bench.given["test"])
ours = bench.given["settings"]

if "rate" in ours:
    stump = DecisionTreeClassifier(max_depth=ours["depth"])
    model = AdaBoostClassifier(stump, n_estimators=ours["trees"], learning_rate=ours["rate"])
elif "trees" in ours:
    model = RandomForestClassifier(ours["trees"], n_jobs=bench.threads, random_state=1)
else:
    model = DecisionTreeClassifier(max_depth=ours["depth"], min_samples_leaf=ours["leaf"])

bench.compare(
    "scikit-learn",
    lambda: model.fit(train.x, train.y, sample_weight=train.w),
    lambda fitted, x: fitted.predict_proba(x)[:, 1],
    test,
)
