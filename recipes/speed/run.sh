#!/usr/bin/env bash
# Times whole processes beside faster-whisper. It needs an idle machine and the `speed` extra.
#
#   --data DIR          English Common Voice as unpacked: it holds clips/ and test.tsv
#   --talks DIR         holds whole recordings, each with its .txt transcript beside it
#   --clips N           time the first N test clips. Default: 700
#   --minutes N         the length of the talks joined together, to measure memory. Default: 180
#   --runs N            default: 3
#   --out DIR           default: exp/speed
#   --stage N           start at: 1 prepare, 2 compare, 3 details, 4 hours, 5 report
#   --stop-stage N      stop after it
#   --quick             a few clips and one run, to check that every stage runs
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
extra_options="--talks --clips --minutes --runs" talks="" clips=700 minutes=180 runs=3
parse_options "$@"
[[ -d $data ]] || die "give Common Voice's folder with --data"
[[ -d $talks ]] || die "give a folder of whole recordings with --talks"
out=${out:-exp/speed${quick:+-quick}}
[[ ! $quick ]] || clips=10 minutes=1 runs=1

if stage 1 prepare; then
  asrconf prepare commonvoice "$data" test --language en -o "$out/test.jsonl"
  step python "$here/prepare.py" "$out/test.jsonl" "$clips" "$talks" "$minutes" -o "$out/long.wav"
fi
if stage 2 compare; then
  for workload in clips.jsonl long.wav; do
    step python "$here/compare.py" "$out/$workload" "$runs" -o "$out/${workload%.*}.times.json"
  done
fi
if stage 3 details; then
  step python "$here/details.py" "$out/clips.peer.jsonl" -o "$out/details.json"
fi
if stage 4 hours; then
  step python "$here/hours.py" "$out/hours.wav" -o "$out/hours.json"
fi
if stage 5 report; then python "$here/report.py" "$out"; fi
