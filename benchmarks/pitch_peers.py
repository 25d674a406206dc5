"""Runs in the peers' own environment: `python pitch_peers.py TRACKER FILE...`.

Prints JSON: each file's contour, and the CPU seconds of tracking it, without decoding or imports.
"""

import json
import sys
import time

import essentia
import essentia.standard as standard
import numpy as np
import parselmouth

RATE = 44_100
essentia.log.infoActive = essentia.log.warningActive = False


def melodia(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hz, _ = standard.PitchMelodia()(samples)
    return np.arange(len(hz)) * 128 / RATE, hz


def praat(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pitch = parselmouth.Sound(samples, RATE).to_pitch_ac(0.01, 55, pitch_ceiling=2093)
    return pitch.xs(), pitch.selected_array["frequency"]


if __name__ == "__main__":
    track = {"melodia": melodia, "praat": praat}[sys.argv[1]]
    seconds, contours = [], []
    for file in sys.argv[2:]:
        samples = standard.MonoLoader(filename=file, sampleRate=RATE)()
        if track is melodia:
            samples = standard.EqualLoudness()(samples)  # as its manual advises
        start = time.process_time()
        contour = track(samples)
        seconds.append(time.process_time() - start)
        contours.append([column.tolist() for column in contour])
    json.dump({"cpu": seconds, "contours": contours}, sys.stdout)
