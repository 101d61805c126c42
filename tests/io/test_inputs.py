import pytest
from helpers import write_lines

from asrconf.errors import InputError
from asrconf.io import inputs
from asrconf.io.corpora import CORPORA, kaldi

LAYOUTS = {
    "an4": {
        "an4/etc/an4_test.fileids": "clstk/ann/a\n",
        "an4/etc/an4_test.transcription": '<s> "Say "hi </s> (a)\n',
        "an4/wav/clstk/ann/a.sph": "",
    },
    "librispeech": {
        "LibriSpeech/test/ann/1/ann-1.trans.txt": 'a "Say "hi\n',
        "LibriSpeech/test/ann/1/a.flac": "",
    },
    "commonvoice": {
        "cv-corpus-9/en/test.tsv": 'client_id\tpath\tsentence\nann\ta.mp3\t"Say "hi\n\n',
        "cv-corpus-9/en/clips/a.mp3": "",
    },
    "speechocean762": {
        "test/wav.scp": "a\tWAVE/a b.WAV\n",
        "test/text": 'a\t"Say "hi\n',
        "test/utt2spk": "a ann\n",
        "WAVE/a b.WAV": "",
    },
}


def lay_out(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    return root


@pytest.mark.parametrize("name", [n for n in CORPORA if n not in ("mlqe-pe", "tatoeba")])
def test_speech_corpus_contract(tmp_path, name):
    (utterance,) = CORPORA[name](lay_out(tmp_path, LAYOUTS[name]), "test")
    assert (utterance.id, utterance.text, utterance.speaker) == ("a", '"Say "hi', "ann")
    assert (tmp_path / utterance.audio).is_file()
    with pytest.raises(InputError, match="train"):
        CORPORA[name](tmp_path, "train")


def test_an4_holds_out_whole_speakers(shared):
    train, dev = (CORPORA["an4"](shared / "data/an4", split) for split in ("train", "dev"))
    speakers = [{each.speaker for each in split} for split in (train, dev)]
    assert (len(train + dev), len(speakers[0]), len(speakers[1])) == (948, 59, 15)
    assert speakers[0].isdisjoint(speakers[1])


def test_kaldi_segments(tmp_path):
    files = {"wav.scp": "r r.wav", "segments": "a r 0 1.5\nb r 1.5 -1", "text": "a\nb two\nc lost"}
    found = kaldi.read_folder(lay_out(tmp_path, files))
    assert [(u.id, u.audio, u.start, u.end, u.text) for u in found] == [
        ("a", "r.wav", 0, 1.5, ""),
        ("b", "r.wav", 1.5, None, "two"),
        ("c", None, None, None, "lost"),
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"wav.scp": "a a.wav\na b.wav"}, "wav.scp:2: the id 'a' appears twice"),
        ({"wav.scp": "a a.wav", "segments": "s a one two"}, "segments:1: expected"),
        ({"wav.scp": "a touch ran |"}, "wav.scp:1: .*command.*--allow-commands"),
    ],
)
def test_kaldi_refusals(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        inputs.read_input(lay_out(tmp_path, files))


def test_folder_pairs_recordings_with_transcripts(tmp_path):
    files = dict.fromkeys(["a.wav", "sub/b.MP3", "c.wav", "c.txt", "d.wav", "._a.wav"], "")
    gathered = inputs.read_input(lay_out(tmp_path, files | {"a.txt": "one", "d.json": '{"text'}))
    found = [(p.whole.id, p.parts[0].text if p.parts else p.whole.words) for p in gathered.passages]
    assert found == [("a", "one"), ("c", ()), ("sub/b", None)]
    assert "d.json:1:2: not valid JSON" in str(gathered.errors[0])


def test_another_file_gives_a_corpus_its_words(tmp_path, caplog):
    files = {"d/wav.scp": "r r.wav", "d/segments": "a r 10 12\nb r 12 14", "d/text": "a old\nb old"}
    files |= {
        "by-id.ctm": "a 1 0.5 1 one 0.5",
        "by-time.ctm": "r 1 10.5 1 one 0.5",
        "text": "a one",
    }
    lay_out(tmp_path, files)
    for name, start in {"by-id.ctm": 10.5, "by-time.ctm": 10.5, "text": None}.items():
        a, b = (each.whole for each in inputs.read_input(tmp_path / "d", tmp_path / name).passages)
        assert (a.text, a.words[0].start, b.words) == ("one", start, ())
        assert f"{name}: no words for b" in caplog.text


def test_a_file_that_names_no_audio_finds_it_beside_itself(tmp_path):
    lay_out(
        tmp_path,
        {
            "all.ctm": "a 1 0 1 one\nb 1 0 1 two",
            "a.wav": "",
            "b.flac": "",
            "c.srt": "0:1 --> 0:2\nHi",
        },
    )
    found = inputs.read_input(tmp_path / "all.ctm").passages
    assert [(p.whole.audio[-5:], p.parts[0].text) for p in found] == [
        ("a.wav", "one"),
        (".flac", "two"),
    ]
    with pytest.raises(InputError, match="c.srt: names no audio; give the recording first"):
        inputs.read_input(tmp_path / "c.srt")


def test_a_command_in_a_lhotse_source_is_refused(tmp_path):
    line = '{"id": "r", "sources": [{"type": "command", "channels": [0], "source": "touch ran"}]}'
    with pytest.raises(InputError, match="r is a command; --allow-commands"):
        inputs.read_input(lay_out(tmp_path, {"r.jsonl": line}) / "r.jsonl")


def test_transcripts_go_to_the_nearest_name_and_the_rest_are_named(tmp_path, caplog):
    files = dict.fromkeys(["a.wav", "a.en.wav", "b.ts", "b.flac", "README.txt", "c.txt"], "")
    files |= {"a.en.txt": "one", "A.de-AT.lab": "two", "b.ts.txt": "three", "b.notes.txt": "x"}
    gathered = inputs.read_input(lay_out(tmp_path, files))
    found = {p.whole.id: p.parts and p.parts[0].text for p in gathered.passages}
    assert found == {"a.en": "one", "a": "two", "b.ts": "three", "b.flac": None}
    assert caplog.text.endswith("not used as any recording's transcript: b.notes.txt, c.txt\n")
    assert gathered.summary.endswith("4 recordings, 1 with no transcript; 3 files of plain text")


def test_ids_before_tabs_are_not_speakers(tmp_path):
    found = inputs.read_keyed(lay_out(tmp_path, {"text": "A01\tone\nB02\ttwo"}) / "text")
    assert [(u.id, u.text) for u in found] == [("A01", "one"), ("B02", "two")]


def test_a_listing_in_each_split(tmp_path):
    listing = "file_name,text\n1.wav,{}\n".format
    files = {"test/1.wav": "", "test/metadata.csv": listing("one"), "train/1.wav": ""}
    files["train/metadata.csv"] = listing("two") + "gone.wav,three"
    gathered = inputs.read_input(lay_out(tmp_path, files))
    found = [(p.whole.id, p.whole.text) for p in gathered.passages]
    assert found == [("test/1", "one"), ("train/1", "two"), ("gone", "three")]
    assert tmp_path / "test/metadata.csv" in gathered.files


def test_a_common_voice_folder(tmp_path, caplog):
    listing = "path\tsentence\na.mp3\tone\n"
    files = {"en/clips/a.mp3": "", "en/clips/b.mp3": "", "en/train.tsv": listing}
    files["en/validated.tsv"] = listing + "b.mp3\ttwo"
    gathered = inputs.read_input(lay_out(tmp_path, files))
    assert [(p.whole.id, p.whole.text) for p in gathered.passages] == [("a", "one"), ("b", "two")]
    assert not caplog.text
    inputs.read_input(tmp_path / "en/clips")
    assert "validated.tsv: not used; give it or its folder" in caplog.text


def test_transcripts_in_a_folder_beside_the_recordings(tmp_path):
    files = dict.fromkeys(["wav/p1/a.wav", "wav/p1/b.wav", "wav/p2/b.wav"], "")
    files |= {"txt/p1/a.txt": "one", "txt/b.txt": "which?"}
    gathered = inputs.read_input(lay_out(tmp_path, files))
    assert [p.parts and p.parts[0].text for p in gathered.passages] == ["one", None, None]


def test_each_language_of_a_recording_is_scored_as_itself(tmp_path, sample):
    def result(start, code):
        word = {"word": "a", "startOffset": f"{start}s", "endOffset": f"{start + 1}s"}
        return {"alternatives": [{"words": [word]}], "languageCode": code}

    path = write_lines(tmp_path / "a.json", [{"results": [result(1, "en"), result(4, "de")]}])
    found = [each.whole for each in inputs.read_input(sample.audio, path).passages]
    assert [(u.language, u.start, u.end) for u in found] == [("en", None, 3), ("de", 3, None)]


def words_by_id(source, transcript):
    passages = inputs.read_input(source, transcript).passages
    return {
        each.whole.id: " ".join(part.text for part in each.parts or [each.whole])
        for each in passages
    }


def test_recordings_of_one_name_are_told_apart_by_their_paths(tmp_path):
    files = {"audio/ann/1.wav": "", "audio/bo/1.wav": "", "hyp.txt": "ann/1 red\nbo/1 blue\n"}
    lay_out(tmp_path, files)
    found = words_by_id(tmp_path / "audio", tmp_path / "hyp.txt")
    assert found == {"ann/1": "red", "bo/1": "blue"}


def test_a_kaldi_folder_takes_a_folder_of_transcripts(tmp_path):
    files = {"data/wav.scp": "a a.wav\nb b.wav", "hyp/a.txt": "red", "hyp/b.txt": "blue"}
    lay_out(tmp_path, files)
    assert words_by_id(tmp_path / "data", tmp_path / "hyp") == {"a": "red", "b": "blue"}


def test_manifests_in_another_order_are_matched_by_their_clips(tmp_path):
    def manifest(name, texts):
        clips = [
            {"audio_filepath": "a.wav", "offset": start, "duration": 1, "text": text}
            for start, text in texts
        ]
        return write_lines(tmp_path / name, clips)

    (tmp_path / "a.wav").touch()
    references = manifest("test.json", [(0, "one"), (5, "two")])
    hypotheses = manifest("engine.json", [(5, "too"), (0, "won")])
    assert [*words_by_id(references, hypotheses).values()] == ["won", "too"]
