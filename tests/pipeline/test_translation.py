import json
import tarfile

import hypothesis
import hypothesis.strategies as st
import numpy as np
import pytest
import tiny_models
import torch
from helpers import read_lines, write_lines
from sklearn.metrics import f1_score

from asrconf import models
from asrconf.errors import InputError
from asrconf.evaluation.metrics import Ranking
from asrconf.io import formats
from asrconf.io.corpora import CORPORA
from asrconf.io.formats import pharaoh
from asrconf.measures import alignment
from asrconf.models.base import Sentence
from asrconf.models.translation.spelling import spell
from asrconf.research.fitting import aligner
from asrconf.research.fitting.states import States
from asrconf.research.matrix.cells import MEASURES

SOURCE = Sentence(("The", "lazy", "dogs", "."), "de")
TARGET = ["Das", "(Haus)", ",", "ist", "alt!"]


@pytest.fixture(scope="module", params=tiny_models.TRANSLATION)
def model(request, tiny):
    return models.load(tiny[request.param], "cpu")


@pytest.fixture
def flag(run, tiny, tmp_path):
    """Flags two texts with a random model, and gives the outcome with its records."""

    def call(source, translation, *options):
        (tmp_path / "a.en").write_text(source)
        (tmp_path / "a.de").write_text(translation)
        given = ["a.en", "a.de", "--scorer", tiny["t5"], "-o", "a.jsonl", *options]
        result = run("flag-translation", *given)
        result.records = read_lines(out) if (out := tmp_path / "a.jsonl").exists() else None
        return result

    return call


def test_a_trace_equals_the_librarys_own_pass(model):
    trace = model.force(model.encode(SOURCE), TARGET)
    prefix = "The de " if model.network.config.model_type == "t5" else ""
    given = model.tokenizer(
        f"{prefix}The lazy dogs.", text_target="Das (Haus), ist alt!", return_tensors="pt"
    )
    assert trace.ids.tolist() == given.labels[0].tolist()
    expected = model.network(**given).logits[0].log_softmax(1)
    torch.testing.assert_close(trace.log_probs, expected.numpy(), atol=1e-4, rtol=0)
    spelled = [model._text(trace.ids[rows].tolist()).strip() for rows in trace.rows]
    assert spelled == ["Das", "Haus", ",", "ist", "alt"]
    assert sum(trace.source_rows, []) == list(range(len(trace.source)))


def test_nothing_depends_on_its_batch(model):
    sources = [SOURCE._replace(words=SOURCE.words[:size]) for size in (4, 1, 2)]
    batch = list(zip(model.encode_batch(sources), (TARGET[:2], TARGET, TARGET[:1]), strict=True))
    written = model.generate([encoded for encoded, _ in batch])
    for source, trace, words in zip(sources, model.force_batch(batch), written, strict=True):
        alone = model.force(model.encode(source), trace.words)
        torch.testing.assert_close(trace.log_probs, alone.log_probs, atol=1e-4, rtol=0)
        assert [words] == model.generate([alone.encoded])


def test_punctuation_set_apart_is_forced_as_it_is_written():
    words = ["He", "'s", '"', "in", '"', "(", "x", ")", ",", "Jo", "'", "s", "."]
    spelled = spell(words, lambda part: [*map(ord, f" {part}")] if part else [], 0)
    assert "".join(map(chr, spelled.ids)) == " He's \"in\" (x), Jo's."
    assert [chr(spelled.ids[rows[-1]]) for rows in spelled.owned] == [w[-1] for w in words]


def test_all_seven_measures_and_every_way_to_the_source(model, run, tmp_path):
    pairs = [{"id": n, "source": "The lazy dogs ."[n:], "text": "Das Haus ist"} for n in range(3)]
    write_lines(tmp_path / "train.jsonl", pairs)
    sizes = ["--bottleneck", 0.5, "--bottleneck", 0.25, "--aligner", 8]
    assert run("fit", "train.jsonl", "--scorer", model.name, "-o", "fitted", *sizes).status == 0
    (tmp_path / "giza").write_text("0-0 0-1 2-2\n")
    write_lines(tmp_path / "test.jsonl", pairs[:1])
    score = ["score", "test.jsonl", "--scorer", model.name, "--fitted", "fitted", "-o", "s.jsonl"]
    assert run(*score, "--alignment", "giza").status == 0
    (scored,) = formats.read(tmp_path / "s.jsonl")
    target, source = (
        [{key.rpartition(":")[2]: value for key, value in word.scores.items()} for word in side]
        for side in (scored.words, scored.source)
    )
    assert {*MEASURES, "dec-auto-0.25"} < target[0].keys()
    assert {"enc-auto", "posterior@attention", "dec-auto-posterior@internal-8"} < source[0].keys()
    assert source[0]["enc-distance"] == pytest.approx(0, abs=0.01)  # it is in the index
    assert source[0]["posterior@giza"] == min(word["posterior"] for word in target[:2])
    assert "posterior@giza" not in source[1]


def test_the_internal_alignment_learns_a_dictionary():
    torch.manual_seed(0)
    english, german = torch.randn(2, 30, 16)
    encoder, decoder = States(), States()
    for words in (torch.randperm(30)[:5] for _ in range(4000)):
        encoder.add(english[words].numpy())
        decoder.add(german[words[torch.randperm(5)]].numpy())
    trace = type("Trace", (), {"source": english.numpy(), "states": german.numpy()})
    weights = aligner.fit(encoder, decoder, 256).state_dict()
    fitted = alignment.Aligner({name: each.numpy() for name, each in weights.items()})
    assert (alignment.internal(fitted, trace).table.argmax(0) == range(30)).mean() > 0.8


def test_a_real_model_doubts_a_mistranslation_on_both_sides(run, tmp_path):
    (tmp_path / "en").write_text("The old house has a red door.\nI drink water.\n")
    (tmp_path / "de").write_text("Das alte Pferd hat eine rote Tür.\nIch trinke Wasser.\n")
    result = run("flag-translation", "en", "de", "--budget", "10%", "-o", "out.jsonl")
    assert (result.status, result.err) == (0, "")
    assert "The old [house " in result.out and "Das alte [Pferd " in result.out
    first, second = read_lines(tmp_path / "out.jsonl")
    assert first["calibrated"] and first["confidence"] == first["words"][2]["confidence"]
    assert first["confidence"] < second["confidence"]
    assert "Ich trinke Wasser." in run("flag-translation", "en").out


def test_line_counts_must_match(flag):
    result = flag("a\nb\nc\n", "a\nb\n")
    assert (result.status, result.records) == (1, None)
    assert "a.de: has 2 lines, but a.en has 3" in result.err
    assert flag("The dogs\n", "Das Haus\n\n").status == 0


def test_empty_lines_keep_their_place(flag):
    result = flag("The dogs\n\nThe fox\n\nThe dogs\n", "Das\n\n\nHaus\nist\n")
    assert result.status == 0
    assert "3: the translation is empty" in result.err and "4: the source is empty" in result.err
    assert [len(each["words"]) for each in result.records] == [1, 0, 0, 1, 1]
    assert all(w["flagged"] for w in result.records[2]["source"] + result.records[3]["words"])


@pytest.mark.parametrize("side", ["source", "translation"])
def test_a_sentence_too_long_is_named_and_kept(flag, side):
    source, target = ("dogs " * 90, "Haus") if side == "source" else ("dogs", "das Haus " * 45)
    result = flag(f"The\n{source}\n", f"Das\n{target}\n")
    assert result.status == 3 and f"a.en:2: the {side} has" in result.err
    good, long = result.records
    assert good["confidence"] is not None and long["confidence"] is None
    assert len(long["source"] + long["words"]) == 91


def test_unknown_letters_get_no_score(flag):
    result = flag("The 猫 dogs\n", "Das Ωaus ist </s> alt\n")
    assert result.status == 0 and "猫, Ωaus" in result.err
    (record,) = result.records
    assert [w["confidence"] is None for w in record["source"]] == [False, True, False]
    assert [w["confidence"] is None for w in record["words"]] == [False, True, False, True, False]


def test_a_users_alignment_decides_the_source(flag, tmp_path):
    (tmp_path / "links").write_text("2-0\n")
    (record,) = flag("The dogs\n", "Das Haus ist\n", "--reverse-alignment", "links").records
    assert [w["confidence"] for w in record["source"]] == [record["words"][2]["confidence"], None]
    result = flag("The dogs\n", "Das Haus ist\n", "--alignment", "links")
    assert result.status == 1 and "links:1: the link 2-0 names word 2 of the source" in result.err


def test_a_scorer_of_the_wrong_kind_is_refused(run, refused, tiny, sample, tmp_path):
    result = run("flag", sample.audio, "--scorer", tiny["t5"])
    assert (result.status, result.out) == (1, "")
    assert "translates text" in result.err.splitlines()[-1]
    (tmp_path / "en").write_text("The dogs\nThe fox\n")
    assert "hears audio" in refused("flag-translation", "en", "--scorer", tiny["ctc"])


@hypothesis.given(st.text("012-p ?x٣"))
def test_pharaoh_is_read_back_or_refused(line):
    try:
        links = pharaoh.parse(line, (3, 2), "here")
    except InputError as error:
        assert str(error).startswith("here: ")
    else:
        assert all(source < 3 and target < 2 for source, target in links)
        assert pharaoh.parse(pharaoh.spell(links), (3, 2), "here") == links


def test_both_f1_scores_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    wrong = random.random(300) < 0.2
    confidence = random.normal(-1.0 * wrong).round(1)
    ranking = Ranking(confidence, wrong, range(300), False)
    best = f1_score(wrong, confidence < ranking.best_threshold())
    assert best == pytest.approx(ranking.metrics()["f1_oracle"])
    ranking.pseudo_threshold = 0.25
    assert ranking.metrics()["f1_pseudo"] == pytest.approx(f1_score(wrong, confidence < 0.25))


def test_a_threshold_from_another_engines_transcript(run, refused, tmp_path):
    words = [{"text": t, "confidence": c} for t, c in [("a", 0.9), ("cat", 0.2), ("sat", 0.6)]]
    write_lines(tmp_path / "ours.jsonl", [{"id": "1", "words": words}])
    write_lines(tmp_path / "theirs.jsonl", [{"id": "1", "text": "a hat sat"}])
    assert run("threshold", "ours.jsonl", "theirs.jsonl").out == "0.4\n"
    assert "agrees with every word" in refused("threshold", "ours.jsonl", "ours.jsonl")


def test_a_post_edit_is_a_reference_line_by_line(flag, run, refused, tmp_path):
    flag("The fox\n\nThe dogs\n", "Das Haus\n\nist alt\n")
    (tmp_path / "edited").write_text("Das Haus\n\nist Haus\n")
    report = json.loads(run("evaluate", "a.jsonl", "edited", "--json").out)
    assert (report["wrong"], report["words"]) == (1, 4)
    (tmp_path / "edited").write_text("Das Haus\n")
    assert "has 1 lines, but a.jsonl has 3" in refused("evaluate", "a.jsonl", "edited")


def test_tatoeba_gives_each_english_sentence_once(tmp_path):
    (tmp_path / "deu.txt").write_text("Go.\tGeh.\nGo.\tLos.\n\nI see.\tAha.\tits credit\n")
    pairs = [(len(each.source), each.text) for each in CORPORA["tatoeba"](tmp_path, "deu.txt")]
    assert pairs == [(2, "Aha."), (1, "Geh.")]


def test_tags_label_all_three_levels_of_the_matrix(run, tiny, tmp_path):
    files = {
        "src": "The lazy dogs\nThe fox\n",
        "mt": "Das Haus\nist alt\n",
        "pe": "Das alt\nist alt\n",
        "tags": "BAD OK OK BAD OK\nOK OK OK OK OK\n",
        "source_tags": "OK BAD BAD\nOK OK\n",
    }
    with tarfile.open(tmp_path / "en-de-test.tar.gz", "w:gz") as archive:
        for ending, content in files.items():
            (tmp_path / ending).write_text(content)
            archive.add(tmp_path / ending, f"en-de-test20/test20.{ending}")
    for split in ("test", "test-mt"):
        assert run("prepare", "mlqe-pe", ".", split, "-o", f"{split}.jsonl").status == 0
    assert run("score", "test-mt.jsonl", "--scorer", tiny["t5"], "-o", "mt.jsonl").status == 0
    assert run("matrix", "mt.jsonl", "--reference", "test.jsonl", "-o", "out").status == 0
    cells = json.loads((tmp_path / "out/matrix.json").read_text())["cells"]
    counts = {cell["level"]: (cell["wrong"], cell["words"]) for cell in cells}
    assert counts == {"sentences": (1, 2), "source words": (2, 5), "target words": (1, 4)}
    seeing = next(c for c in cells if (c["level"], c["measure"]) == ("sentences", "chrF"))
    assert seeing["auroc"] == 1
