#!/usr/bin/env bash
# Synthesises the recording that `asrconf demo` checks. Needs: pip install piper-tts
#
#   --out DIR   default: exp/sample
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
parse_options "$@"
python "$here/synthesise.py" "${out:-exp/sample}/forecast.ogg"
