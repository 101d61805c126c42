"""Times each side on one workload, in turns: compare.py INPUT RUNS -o OUT.

asrconf checks the transcript that the peer wrote, so both are judged on the same words.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from bench import ASRCONF, timed

from asrconf.io.files import write_whole

TRIAL_SECONDS = {"clips": 30, "long": 120}
TURBO_SECONDS = 120

if __name__ == "__main__":
    source, runs = Path(sys.argv[1]), int(sys.argv[2])

    def named(side: str) -> Path:
        return source.with_suffix(f".{side}.jsonl")

    def peer(pipeline: str, *trial: int, name: str = "peer") -> dict[str, float]:
        script, model = Path(__file__).with_name("peer.py"), source.with_name(name)
        return timed(sys.executable, script, model, pipeline, source, named(name), *trial)

    def flag(side: str, given: Path, *options: str) -> dict[str, float]:
        return timed(*ASRCONF, "flag", given, "--device", "cpu", *options, "-o", named(side))

    trials = {
        kind: peer(kind, TRIAL_SECONDS[source.stem])["seconds"] for kind in ("plain", "batched")
    }
    pipeline, times = min(trials, key=trials.get), defaultdict(list)
    for _ in range(runs):
        times["peer"].append(peer(pipeline))
        times["default"].append(flag("default", named("peer")))
    if source.stem == "clips":
        times["best"].append(flag("best", named("peer"), "--preset", "best"))
    report = {"pipeline": pipeline, "trials": trials, "times": times}
    if source.stem == "long":
        report["turbo"] = peer("batched", TURBO_SECONDS, name="turbo") | {"audio": TURBO_SECONDS}
    write_whole(Path(sys.argv[4]), [json.dumps(report, indent=1)])
