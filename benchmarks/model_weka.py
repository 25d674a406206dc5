"""The thesis's experiment in Earpanel and in Weka, on the same 176 clips and 16 descriptors."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd

from analysis.descriptors.batch import describe_files
from analysis.descriptors.tuning import tuning_names
from benchmarks.measuring import EARPANEL, data_folder, hardware, print_table, run_command

REPEATS = 50
WEKA_JAR = "/usr/share/java/weka.jar"  # Debian's script splits a nested option at its spaces
WEKA_CLASSIFIERS = {
    "logistic": ["weka.classifiers.functions.SimpleLogistic"],
    "naive-bayes": ["weka.classifiers.bayes.NaiveBayes"],
    "bayes-net": ["weka.classifiers.bayes.BayesNet"],
    "knn": ["weka.classifiers.lazy.IBk", "--", "-K", "13"],
    "svm": ["weka.classifiers.functions.SMO"],
    "lmt": ["weka.classifiers.trees.LMT"],
}


def write_tables(data, folder):
    """88 passes and 88 fails, as the thesis has 88 good clips and 88 bad."""
    votes = pd.read_csv(data / "exam/jury.csv").groupby("label").sample(88, random_state=0)
    contours = [data / "exam/contours" / f"{clip}.txt" for clip in votes["clip"]]
    table = describe_files(*contours, clips=data / "exam/clips.csv", jobs=1).table
    table.drop(columns=["score", "performer"]).to_csv(folder / "all.csv", index=False)
    table = table[["clip", *tuning_names(10)]]
    table.to_csv(folder / "descriptors.csv", index=False)
    votes.to_csv(folder / "votes.csv", index=False)
    return folder / "descriptors.csv", folder / "votes.csv"


def information_gain_gap(tables, arff):
    ours = run_command(*EARPANEL, "explain", *tables, "--arff", arff).stdout.splitlines()[1:]
    ours = {name: float(gain) for name, gain in (line.split(",") for line in ours)}
    ranker = "weka.attributeSelection.InfoGainAttributeEval"
    printed = run_command("weka", "-c", ranker, "--", "-i", arff).stdout
    wekas = {
        name: float(gain) for gain, name in re.findall(r"(?m)^ *([\d.]+) +\d+ (\w+)$", printed)
    }
    gap = max(abs(ours[name] - wekas[name]) for name in ours.keys() | wekas.keys())
    print(
        f"Information gain: {len(ours)} descriptors, {sum(map(bool, ours.values()))} above 0; "
        f"the largest gap from what Weka prints is {gap:.6f} bits."
    )


def in_weka(classifier, arff):
    """CPU seconds and accuracy in Weka's Experimenter."""
    results = arff.with_name("results.csv")
    run = run_command(
        *("java", "-cp", WEKA_JAR, "weka.experiment.Experiment"),
        *("-r", "-T", arff, "-L", 1, "-U", REPEATS),
        *("-D", f"weka.experiment.CSVResultListener -O {results}"),
        *("-P", "weka.experiment.CrossValidationResultProducer", "--", "-X", 10),
        *("-W", "weka.experiment.ClassifierSplitEvaluator", "--", "-W", *classifier),
    )
    folds = pd.read_csv(results, quotechar="'", escapechar="\\")
    assert len(folds) == 10 * REPEATS
    return run.cpu, folds["Percent_correct"].mean() / 100


def in_earpanel(names, tables):
    command = (*EARPANEL, "evaluate", *tables, "--classifier", ",".join(names))
    run = run_command(*command, "--repeats", REPEATS, repeats=2)
    heading, first = (line.split(",") for line in run.stdout.splitlines()[:2])
    return run.cpu, float(first[heading.index("accuracy")])


def main():
    if not shutil.which("weka"):
        sys.exit("This needs Debian's package weka.")
    with tempfile.TemporaryDirectory() as folder:
        tables, arff = write_tables(data_folder(), Path(folder)), Path(folder, "clips.arff")
        information_gain_gap((Path(folder, "all.csv"), tables[1]), arff)
        run_command(*EARPANEL, "evaluate", *tables, "--arff", arff)
        rows = []
        for name, classifier in WEKA_CLASSIFIERS.items():
            (theirs, their_score), (ours, our_score) = (
                in_weka(classifier, arff),
                in_earpanel([name], tables),
            )
            rows.append([name, theirs, ours, theirs / ours, their_score, our_score])
            print(*rows[-1], file=sys.stderr, flush=True)  # Weka's LMT takes minutes
        theirs, ours = sum(row[1] for row in rows), in_earpanel(WEKA_CLASSIFIERS, tables)[0]
    rows.append(["all six", theirs, ours, theirs / ours, "", ""])
    columns = ["Classifier", "Weka, s", "Earpanel, s", "Ratio", "Weka's accuracy", "Earpanel's"]
    print_table(f"{REPEATS} × 10 folds, CPU seconds of the whole command", columns, rows)
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
