import csv
import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import require, write_lines

from asrconf.calibration.presets import CTC
from asrconf.models import hub
from asrconf.transcript import NO_SPEECH

LADDER = ["small", "mid", "=big_&"]


@pytest.fixture
def arguments(tmp_path):
    """Deeper scorers see more, none sees its own errors, and the autoencoder does harm."""
    random = np.random.default_rng(0)
    said = "red green blue black white brown pink grey gold rose".split()
    write_lines(tmp_path / "clean.jsonl", [{"id": n, "text": " ".join(said)} for n in range(150)])
    paths = []
    for generator in LADDER:
        wrong = random.random((150, 10)) < 0.15
        for depth, scorer in enumerate(LADDER, 1):
            skill = 0 if scorer == generator else depth
            plain, auto = (random.normal(-skill * share * wrong) for share in (1, 0.3))
            records = [
                {
                    "id": n,
                    "words": [
                        {
                            "text": "other" if wrong[n, i] else word,
                            "scores": {
                                f"x/{scorer}:posterior": plain[n, i],
                                f"x/{scorer}:dec-auto-posterior": auto[n, i],
                            },
                        }
                        for i, word in enumerate(said)
                    ],
                }
                for n in range(150)
            ]
            (tmp_path / scorer).mkdir(exist_ok=True)
            paths.append(write_lines(tmp_path / scorer / f"{generator}.jsonl", records))
    return ["matrix", *paths, "--reference", "clean.jsonl", "--resamples", 100, "-o", "out"]


def test_cells_claims_and_files(run, arguments, tmp_path):
    assert run(*arguments, "--ladder", ",".join(LADDER)).status == 0
    out = tmp_path / "out"
    matrix = json.loads((out / "matrix.json").read_text())
    cells = {
        (c["scorer"], c["generator"]): c for c in matrix["cells"] if c["measure"] == "posterior"
    }
    assert len(cells) == 4 * 3
    blind, sharp = cells["small", "small"], cells[LADDER[2], "small"]
    assert blind["found_at_20"] == pytest.approx(0.2, abs=0.07)
    assert 0.85 < sharp["found_at_20_low"] < sharp["found_at_20"] <= sharp["ceiling_at_20"]
    assert cells["fused", "small"]["auroc"] > cells["mid", "small"]["auroc"]
    assert sharp["wer"] == pytest.approx(sharp["wrong"] / sharp["words"])
    verdicts = {claim["claim"]: claim["verdict"] for claim in matrix["claims"]}
    assert [verdicts[f"A{n}"] for n in (1, 2, 3, 5)] == ["fails", "holds", "holds", "fails"]
    assert "'=big_&" in {
        row["scorer"] for row in csv.DictReader((out / "matrix.csv").read_text().splitlines())
    }
    assert r"=big\_\&" in (out / "matrix.tex").read_text()
    assert "## clean: posterior" in (out / "matrix.md").read_text()
    assert all((out / name).read_bytes()[1:4] == b"PNG" for name in ("matrix.png", "curves.png"))


def test_files_of_one_generator_must_hold_the_same_words(refused, arguments):
    arguments[1].write_text(arguments[1].read_text().replace('"red"', '"read"'))
    assert "has other words than in" in refused(*arguments)


def test_clips_that_a_scorer_lacks_are_named(run, arguments):
    lines = arguments[1].read_text().splitlines(keepends=True)
    arguments[1].write_text("".join(lines[:7] + lines[8:]))
    result = run(*arguments)
    assert result.status == 0
    assert "small.jsonl: lacks 7, whose words come last in small's row" in result.err


def test_one_speaker_cannot_be_resampled(refused, arguments):
    write_lines(Path("clean.jsonl"), [{"id": n, "text": "red", "speaker": "a"} for n in range(150)])
    assert "has one speaker" in refused(*arguments, "--resample", "speakers")


def test_a_word_over_silence_is_checked_first_and_an_unscored_one_last(run):
    scores = [{"m:posterior": -9.0}] * 8 + [{NO_SPEECH: 1.0}, {}]
    texts = ["red"] * 8 + ["invented", "red"]
    words = [{"text": text, "scores": own} for text, own in zip(texts, scores, strict=True)]
    write_lines(Path("engine.jsonl"), [{"id": "a", "words": words}])
    write_lines(Path("clean.jsonl"), [{"id": "a", "text": "red " * 9}])
    assert run("matrix", "engine.jsonl", "--reference", "clean.jsonl", "-o", "out").status == 0
    (cell,) = json.loads(Path("out/matrix.json").read_text())["cells"]
    assert (cell["words"], cell["wrong"], cell["found_at_10"]) == (10, 1, 1)


def table(markdown, title):
    """A table's rows, with the labels that go on from above filled in."""
    lines = markdown.split(f"## {title}\n")[1].split("\n## ")[0].splitlines()
    rows, measure = {}, None
    for line in (line for line in lines if line.startswith("|")):
        _, label, scorer, *cells = (cell.strip() for cell in line.strip("|").split("|"))
        measure = label or measure
        rows[measure, scorer] = cells
    return rows


def test_the_papers_table_comes_first_with_its_best_and_its_diagonal_marked(run, arguments):
    assert run(*arguments).status == 0
    markdown = Path("out/matrix.md").read_text()
    assert re.findall("## (.*)", markdown)[:2] == ["Errors found", "Intervals"]
    found, intervals = table(markdown, "Errors found"), table(markdown, "Intervals")
    names = ["small", "mid", r"=big\_&"]
    assert found["Measure", "Scorer"] == names
    cells = {
        (measure, scorer, generator): cell
        for measure in ("posterior", "dec-auto-posterior")
        for scorer in names
        for generator, cell in zip(names, found[measure, scorer], strict=True)
    }
    assert all(("†" in cell) == (key[1] == key[2]) for key, cell in cells.items())
    best = [("mid", names[2]), (names[2], "small"), (names[2], "mid")]
    assert [key for key, cell in cells.items() if "**" in cell] == [("posterior", *b) for b in best]
    stored = json.loads(Path("out/matrix.json").read_text())["cells"]
    (cell,) = (c for c in stored if [*c.values()][2:5] == ["mid", "small", "posterior"])
    at_10, at_20, low, high = (
        f"{100 * cell[f'found_at_{key}']:.1f}" for key in ("10", "20", "20_low", "20_high")
    )
    assert found["posterior", "mid"][0] == f"{at_10} / {at_20}"
    assert intervals["posterior", "mid"][0].endswith(f" / {low}–{high}")
    assert found["wrong words", ""][0] == str(cell["wrong"])
    for plot in ("matrix", "curves"):
        assert Path(f"out/{plot}.pdf").read_bytes().startswith(b"%PDF")
        assert ElementTree.parse(f"out/{plot}.svg").getroot().tag.endswith("svg")


def test_the_latex_compiles_alone_and_in_a_paper(run, arguments, tmp_path):
    require(shutil.which("pdflatex"), "needs pdflatex")
    odd = "[a]*^~<b>|#$%{c}\\"
    shutil.copy("small/small.jsonl", f"{odd}.jsonl")
    assert run(*arguments, f"{odd}.jsonl").status == 0
    latex = Path("out/matrix.tex").read_text()
    first = latex.split(r"\end{tabular}")[0]
    assert (first.count(r"\textbf"), first.count(r"\rlap{$^\dagger$}")) == (2 * 4, 2 * 6)
    Path("paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{graphicx}\begin{document}"
        r"\input{out/matrix}\typeout{The paper goes on}\end{document}"
    )
    for name in ("out/matrix.tex", "paper.tex"):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", name]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0 and "Overfull" not in result.stdout, result.stdout
    assert "The paper goes on" in result.stdout


@pytest.fixture
def folds(tmp_path):
    """Two folds of two speakers. Both models find one speaker's errors, and miss the other's."""
    references, paths = [], []
    for fold in (1, 2):
        records = []
        for n, speaker in enumerate(["found", "missed"] * 20):
            scores = [0 if speaker == "missed" else -9, *[-1] * 4]
            words = [
                {"text": text, "scores": {f"fold-{fold}/{m}:posterior": score for m in "ab"}}
                for text, score in zip("no b c d e".split(), scores, strict=True)
            ]
            records.append({"id": f"{fold}-{n}", "words": words})
            references.append({"id": f"{fold}-{n}", "text": "a b c d e", "speaker": speaker})
        (tmp_path / f"fold-{fold}").mkdir()
        paths.append(write_lines(tmp_path / f"fold-{fold}/a.jsonl", records))
    write_lines(tmp_path / "clean.jsonl", references)
    return ["matrix", *paths, "--reference", "clean.jsonl", "--resamples", 100, "-o", "out"]


def test_folds_share_a_row_and_speakers_are_drawn_whole(run, folds):
    widths = {}
    for unit in ("utterances", "speakers"):
        assert run(*folds, "--resample", unit).status == 0
        matrix = json.loads(Path("out/matrix.json").read_text())
        assert [cell["scorer"] for cell in matrix["cells"]] == ["a", "b", "fused"]
        assert {(cell["words"], cell["found_at_20"]) for cell in matrix["cells"]} == {(400, 0.5)}
        assert matrix["provenance"]["bootstrap"] == {"over": unit, "resamples": 100, "seed": 0}
        widths[unit] = (
            matrix["cells"][0]["found_at_20_high"] - matrix["cells"][0]["found_at_20_low"]
        )
    assert widths["utterances"] < 0.3 < widths["speakers"] == 1


def test_two_scorers_of_one_word_cannot_share_a_name(refused, folds):
    folds[1].write_text(folds[1].read_text().replace("fold-1/b", "other/a"))
    assert "end in the same name" in refused(*folds)


def test_drawing_speakers_needs_their_names(refused, arguments):
    assert "0 names no speaker" in refused(*arguments, "--resample", "speakers")


def test_rows_for_a_generators_own_confidence_and_a_preset(run, refused, hears, sample, tmp_path):
    clip = {"id": "talk", "audio": "talk.ogg", "language": "en"}
    write_lines(tmp_path / "clean.jsonl", [clip | {"text": sample.text}])
    words = [
        {"text": "hot" if word == "cold" else word, "confidence": 0.9 if word == "cold" else 0.5}
        for word in sample.text.split()
    ]
    write_lines(tmp_path / "engine.jsonl", [clip | {"words": words}])
    assert run("score", "engine.jsonl", "--preset", "default", "-o", "s/engine.jsonl").status == 0
    command = ["matrix", "s/engine.jsonl", "--reference", "clean.jsonl", "-o", "out", "--preset"]
    assert run(*command, "default", "s").status == 0
    found = table(Path("out/matrix.md").read_text(), "Errors found")
    assert found["own confidence", "the generator"] == ["0.0 / 0.0"]
    assert found["preset", "default"] == ["**100.0** / **100.0**"]
    matrix = json.loads(Path("out/matrix.json").read_text())
    assert {cell["scorer"] for cell in matrix["cells"]} == {"parakeet-ctc-0.6b"}
    assert {cell["scorer"] for cell in matrix["comparisons"]} == {"engine", "preset"}
    assert matrix["provenance"]["models"][CTC]["revision"] == hub.PINS[CTC].revision
    assert "was not made by asrconf score --preset best" in refused(*command, "best", "s")


def test_a_releases_files_make_a_matrix_that_says_what_it_is_of(run, sample, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "released/ec9f888", tmp_path, dirs_exist_ok=True)

    def tabulate(text, audio):
        write_lines(tmp_path / "test.jsonl", [{"id": "an4", "audio": audio, "text": text}])
        assert run("matrix", "an4.scored.jsonl", "--reference", "test.jsonl", "-o", ".").status == 0
        return json.loads(Path("matrix.json").read_text())

    matrix = tabulate("H I N I C K", str(sample.audio))
    assert (matrix["version"], matrix["claims"]) == (1, [])
    assert {(cell["words"], cell["wrong"]) for cell in matrix["cells"]} == {(6, 1)}
    facts = matrix["provenance"]
    assert facts["versions"]["numpy"] == np.__version__
    assert facts["models"]["model"] == {
        "revision": None,
        "weights_sha256": hashlib.sha256(Path("model/model.safetensors").read_bytes()).hexdigest(),
        "training": json.loads(Path("model/training.json").read_text()),
    }
    shutil.copy(sample.audio, "moved.ogg")
    first = facts["subsets"]["test"]
    reworded = tabulate("H I N I C H", "moved.ogg")["provenance"]["subsets"]["test"]
    assert [key for key in first if first[key] != reworded[key]] == ["text_sha256"]
    other = tabulate("H I N I C K", "model/config.yaml")["provenance"]["subsets"]["test"]
    assert [key for key in first if first[key] != other[key]] == ["audio_sha256"]


def test_a_generator_that_lacks_some_ids_is_named(run, arguments, tmp_path):
    for path in tmp_path.glob("*/mid.jsonl"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[2:]))
    result = run(*arguments, "--resamples", 2)
    assert (
        result.status == 0
        and "clean.jsonl: mid lacks 0, 1, whose words count as dropped" in result.err
    )
    cells = json.loads((tmp_path / "out/matrix.json").read_text())["cells"]
    words = {cell["generator"]: cell["words"] for cell in cells}
    assert (words["mid"], words["small"]) == (1480, 1500)
    rates = {cell["generator"]: cell["wer"] for cell in cells}
    wrong = next(cell["wrong"] for cell in cells if cell["generator"] == "mid")
    assert rates["mid"] == pytest.approx((wrong + 20) / 1500)
