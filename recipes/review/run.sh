#!/usr/bin/env bash
# Times the review page of a long recording, in Chromium and Firefox. It needs an idle machine and
# the `dev` extra.
#
#   --out DIR           default: exp/review
#   --stage N           start at: 1 pages, 2 measure
#   --stop-stage N      stop after it
#   --quick             a short recording, to check that it runs
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
parse_options "$@"
out=${out:-exp/review${quick:+-quick}}
words=30000
[[ ! $quick ]] || words=1000

mkdir -p "$out"
if stage 1 pages; then python "$here/pages.py" "$words" "$out"; fi
if stage 2 measure; then python "$here/measure.py" "$out" | tee "$out/RESULTS.md"; fi
