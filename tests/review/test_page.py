"""Writing the page, and reading its exports."""

import base64
import configparser
import re
from pathlib import Path

import numpy as np
from helpers import read_lines, write_audio, write_lines

import asrconf
from asrconf.io.audio import RATE
from asrconf.review import page, tracks
from asrconf.transcript import Utterance


def test_the_package_ships_every_file_of_the_page():
    package, settings = Path(asrconf.__file__).parent, configparser.ConfigParser()
    settings.read(package.with_name("setup.cfg"))
    patterns = settings["options.package_data"]["asrconf"].split()
    shipped = {path for pattern in patterns for path in package.glob(pattern)}
    files = {path for path in page.FOLDER.rglob("*.*") if path.suffix not in (".py", ".pyc")}
    assert files <= shipped


def test_the_peaks_show_when_there_is_sound(tmp_path):
    samples = np.zeros(40 * RATE)
    samples[35 * RATE : 36 * RATE] = -0.25
    audio = str(write_audio(tmp_path / "a.wav", samples))
    html = "".join(page.write([Utterance("a", (), audio)], allow_commands=False))
    peaks = np.frombuffer(base64.b64decode(re.search('id="peaks-0">(.*)<', html)[1]), np.uint8)
    seconds = peaks.reshape(-1, tracks.PEAKS_PER_SECOND).mean(axis=1)
    assert seconds.tolist() == [0] * 35 + [127] + [0] * 4


def test_calibrate_takes_the_first_releases_exports(run, tmp_path):
    lines = read_lines(Path(__file__).with_name("first_release") / "corrected.jsonl")
    copies = [line | {"id": f"{line['id']}-{copy}"} for copy in range(8) for line in lines]
    write_lines(tmp_path / "a.jsonl", copies)
    assert "176 words, 24 of them wrong" in run("calibrate", "a.jsonl", "-o", "mine.json").out
