"""The report's ablation: the default calibrator, fitted again without each part."""

from dataclasses import replace

import numpy as np
from calibrate import dev_data
from sets import ENGLISH, Run, together
from tables import section

from asrconf.calibration import features, presets, stages
from asrconf.calibration.calibrator import Calibrator
from asrconf.calibration.fit import fit_first_step, score_names
from asrconf.evaluation.report import rank
from asrconf.transcript import ScoreName

SCORERS = [presets.CTC]


def ablation(run: Run) -> str:
    data = dev_data(run.out, "default")
    scores = [*score_names(data)]
    parts = {f"`{ScoreName.parse(name).variant}`": features.views_of([name]) for name in scores}
    parts |= {
        "the two neighbours' scores": features.views_of(scores, ["before", "after"]),
        "the mean scores around the word": features.views_of(scores, ["around"]),
        "length and frequency": features.SPELLING,
        "figure, number and negation": features.KINDS,
        "first and last word": features.EDGES,
        "fillers and restarts": features.DISFLUENCY,
    }
    whole = run.calibrator("")
    first = replace(whole, stages=[s for s in whole.stages if s.step != stages.RECORDING])
    calibrators = {"Every step": whole, "No step for the recording": first}
    for title, names in parts.items():
        calibrators[f"Nor {title}"] = fit_first_step(data, SCORERS, names)
    real = [each for each in data if not each.is_planted]
    calibrators["Nor planted errors in the fit"] = fit_first_step(real, SCORERS)
    rows = [["Calibrator", "mean AP", "mean NCE", "mean ECE"]]
    rows += [[title, *means(run, each)] for title, each in calibrators.items()]
    lead = (
        "Means over the English sets, with `default`. Each row after the second lacks that step "
        "too, and is fitted again without one more part."
    )
    return section("Ablation", lead, rows)


def means(run: Run, calibrator: Calibrator) -> list[str]:
    found = []
    for data in ENGLISH:
        files = (replace(f, utterances=run.flag(f.utterances, calibrator)) for f in run.files(data))
        found.append(rank(together(files)).metrics())
    return [f"{np.mean([each[metric] for each in found]):.3f}" for metric in ("ap", "nce", "ece")]
