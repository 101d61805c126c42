"""Small files of kinds that are easy to misread, each with its right reading."""

import json
import re
from pathlib import Path

import pytest

from asrconf import text
from asrconf.io import formats
from asrconf.io.formats.subtitles.cues import TAG

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["input"])
def test_is_read_rightly(case):
    found = formats.read(CASES / case["input"])
    lines = [[word.text for word in each.words] for each in found]
    spoken = [w for line in lines for w, said in zip(line, text.speech(line), strict=True) if said]
    assert [re.sub(TAG, "", word) for word in spoken] == text.split(" ".join(case["words"]))
    named = {
        "first_start": found[0].start,
        "speakers": [*dict.fromkeys(each.speaker for each in found if each.speaker)],
        "languages": [*dict.fromkeys(each.language for each in found)],
        "lines": len(found),
        "channels": len({each.channel for each in found} - {None}),
    }
    assert {key: named[key] for key in named if key in case} == {
        key: case[key] for key in named if key in case
    }
