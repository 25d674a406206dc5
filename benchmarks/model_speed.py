"""Time and memory of the commands on models, for a small and a large simulated study."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import EARPANEL, hardware, print_table, run_command

STUDIES = {"200 clips, 16 descriptors": (200, 16), "5,000 clips, 100 descriptors": (5000, 100)}


def write_study(folder, clips, descriptors):
    """Four clips a performer, each with 3 expert and 9 volunteer votes."""
    random = np.random.default_rng(0)
    who = np.arange(clips) // 4
    skill = random.normal(size=clips)[who] + 0.5 * random.normal(size=clips)
    x = 0.5 * skill[:, None] * random.random(descriptors) + random.normal(size=(clips, descriptors))
    table = pd.DataFrame(np.exp(x / 2)).add_prefix("d").assign(performer=who)
    table.to_csv(folder / "descriptors.csv", index_label="clip")
    votes = pd.DataFrame({"clip": np.repeat(range(clips), 12), "rater": np.tile(range(12), clips)})
    votes["group"] = np.where(votes["rater"] < 3, "expert", "volunteer")
    heard = skill[votes["clip"]] + random.normal(size=len(votes))
    votes.assign(label=np.where(heard > 0, "good", "bad")).to_csv(folder / "two.csv", index=False)
    votes.assign(label=(3 + heard).round().clip(1, 5)).to_csv(folder / "scale.csv", index=False)


COMMANDS = {
    "evaluate": "evaluate descriptors.csv two.csv",
    "compare": "compare descriptors.csv two.csv --groups expert,volunteer",
    "compare, a scale": "compare descriptors.csv scale.csv --groups expert,volunteer",
    "explain": "explain descriptors.csv two.csv",
    "explain, a scale": "explain descriptors.csv scale.csv",
    "train": "train descriptors.csv two.csv -o model.json",
    "predict": "predict model.json descriptors.csv",
}


def costs(clips, descriptors):
    with tempfile.TemporaryDirectory() as folder:
        write_study(Path(folder), clips, descriptors)
        runs = [run_command(*EARPANEL, *line.split(), cwd=folder) for line in COMMANDS.values()]
    return [f"{run.cpu:.1f} s, {run.peak_mb:.0f} MB" for run in runs]


def main():
    columns = [costs(*size) for size in STUDIES.values()]
    rows = zip(COMMANDS, *columns, strict=True)
    print_table("Simulated: CPU time and peak memory", ["Command", *STUDIES], rows)
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
