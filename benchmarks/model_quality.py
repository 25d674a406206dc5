"""How well models predict real labels, on performers or melodies that they never heard."""

from scipy.stats import spearmanr

from analysis.experiments import compare, evaluate
from analysis.learning.recipe import Recipe
from benchmarks.measuring import data_folder, hardware, print_table
from benchmarks.model_data import exam_descriptors, pitch_scores, singing_descriptors, votes_in

RECIPES = {
    "default": {},
    "--descriptors tuning": {"descriptors": ["tuning"]},
    "--descriptors performance": {"descriptors": ["performance"]},
    "--descriptors all": {"descriptors": ["all"]},
    "--classifier svm": {"classifiers": ["svm"]},
    "--classifier knn": {"classifiers": ["knn"]},
    "--classifier forest": {"classifiers": ["forest"]},
}


def cell(score):
    return f"{score['value']:.3f} ({score['low']:.2f} to {score['high']:.2f})"


def main():
    data = data_folder()
    singing, exam = singing_descriptors(data), exam_descriptors(data)
    tasks = {
        "Exam, pass or fail": (exam, votes_in(data / "exam/jury.csv"), "score"),
        "Exam, grade": (exam, votes_in(data / "exam/grades.csv"), "score"),
        "Singing, good or bad": (singing, votes_in(data / "singing/votes.csv"), None),
        "Singing, pitch score": (singing, pitch_scores(data), None),
    }
    rows = [
        [name]
        + [
            cell(
                evaluate(
                    table, votes, group="expert", recipe=Recipe(group_by=unit, **choices)
                ).headline[0]
            )
            for table, votes, unit in tasks.values()
        ]
        for name, choices in RECIPES.items()
    ]
    print_table("Balanced accuracy, or Spearman for a scale", ["Recipe", *tasks], rows)
    held_out = evaluate(singing, pitch_scores(data)).predictions
    plain = spearmanr([p["label"] for p in held_out], [p["prediction"] for p in held_out])
    print(f"\nPitch score, Spearman of the predictions as they are: {plain.statistic:.3f}")
    for file in ("votes.csv", "scores.csv"):
        report = compare(singing, votes_in(data / "singing" / file), groups=["expert", "panel"])
        print(f"\nExperts against the panel, singing/{file}\n", *report.sentences, sep="\n")
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
