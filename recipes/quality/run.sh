#!/usr/bin/env bash
# Fits the presets' calibrators on dev splits, and measures them on test splits.
#
#   --data DIR          holds the corpora that docs/evaluation.md lists
#   --out DIR           default: exp/quality
#   --presets NAMES     the presets to score with in stages 1 and 3; default: "default best"
#   --stage N           start at: 1 dev, 2 languages, 3 test, 4 calibrate, 5 report
#   --stop-stage N      stop after it
#
# It needs the research extra, and Piper for its synthetic speech: pip install piper-tts
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
presets="default best"
extra_options=--presets parse_options "$@"
[[ -d $data/earnings22 ]] || die "give the folder that holds earnings22 with --data"
out=${out:-exp/quality}
planted=(planted-{figure,opposite,negation,name})

# Lists the references of split $2 of corpus $1.
list() {
  local corpus=$1 split=$2 folder=$out/${1##*/}-$2 kind=commonvoice language=en
  local limit=()
  local listing=$folder/reference.jsonl
  case $corpus in
    synthetic) step python "$here/synthesise.py" "$data" "$split" -o "$listing"; return ;;
    speechocean762) kind=speechocean762 ;;
    commonvoice/fr | commonvoice/it | commonvoice/nl | commonvoice/p[lt])
      language=${corpus##*/} limit=(--limit 50)
      ;;
    commonvoice/*) language=${corpus##*/} ;;
    earnings22) listing=$folder/given.jsonl ;;
  esac
  step asrconf prepare "$kind" "$data/$corpus" "$split" --language "$language" "${limit[@]}" \
    -o "$listing"
  [[ $corpus != earnings22 ]] ||
    step python "$here/given.py" "$listing" "$data/$corpus" -o "$folder/reference.jsonl"
}

# Scores the clips of split $3 of corpus $2 with presets $1. The other arguments name generators.
score() {
  local corpus=$2 folder=$out/${2##*/}-$3 generator file preset arguments
  list "$2" "$3"
  for preset in $1; do
    [[ " $presets " == *" $preset "* ]] || continue
    arguments=()
    for generator in "${@:4}"; do
      file=$folder/$generator.jsonl
      case $generator in
        reference) ;;
        whisper-*)
          step asrconf transcribe "$folder/reference.jsonl" --model "openai/$generator" -o "$file"
          ;;
        *) step python "$here/given.py" "$folder/reference.jsonl" "$data/$corpus" -o "$file" ;;
      esac
      arguments+=("$file" -o "$folder/$generator.$preset.jsonl")
    done
    step asrconf score "${arguments[@]}" --preset "$preset" --cache "$out/cache"
  done
}

# Flags the whole recordings in set $1, as a user would. The other arguments name generators.
flag() {
  local generator
  [[ " $presets " == *" default "* ]] || return 0
  for generator in "${@:2}"; do
    step asrconf flag "$out/$1/$generator" --preset default --cache "$out/cache" \
      -o "$out/$1/$generator.default.jsonl" >/dev/null
  done
}

whole() { step python "$here/whole.py" "$data" "$1" "$2" -o "$out/$1-$2/reference.jsonl"; }

# Mixes scenes of kind $1 from split $2. The second speaker's clips are those of set $3.
scenes() {
  step python "$here/scenes.py" "$1" "$out/librispeech-other-$2/reference.jsonl" \
    "$out/${3:-commonvoice13-$2}/reference.jsonl" -o "$out/$1-$2/reference.jsonl"
}

both="default best"
if stage 1 dev; then
  # The call's own references and speechocean762's are left out. Their many errors would count as
  # right, and teach a calibrator to shrug.
  score "$both" librispeech-other dev reference dropped planted whisper-base people-{1..7}
  score "$both" earnings22 dev cleaned planted whisper-base turbo
  score "$both" commonvoice13 dev reference dropped planted whisper-base turbo
  score "$both" speechocean762 dev whisper-base
  score "$both" synthetic dev reference planted
  whole interviews dev
  flag interviews-dev reference planted whisper-base turbo
  for kind in quiet channels cross-talk; do
    scenes $kind dev
    flag $kind-dev reference planted
  done
  # These choose the thresholds, and nothing is fitted on them.
  for corpus in librispeech-other earnings22 commonvoice13 synthetic; do
    score default $corpus dev "${planted[@]}"
  done
fi
if stage 2 languages; then
  for code in de es ru; do score default commonvoice/$code test reference whisper-small; done
  for code in fr it nl pl pt; do score default commonvoice/$code test reference whisper-base; done
  for pair in hi:12 ja:30 zh-CN:30; do # Hindi's scorer is slow
    code=${pair%:*}
    step asrconf prepare commonvoice "$data/commonvoice/$code" test --limit "${pair#*:}" \
      -o "$out/$code-test/reference.jsonl"
    step asrconf flag "$out/$code-test/reference.jsonl" --cache "$out/cache" \
      -o "$out/$code-test/reference.default.jsonl" >/dev/null
  done
fi
if stage 3 test; then
  list earnings22 dev # the glossary is made from these
  list commonvoice/de test
  score default librispeech-other test reference dropped whisper-base people-{1..7}
  score default earnings22 test reference cleaned dropped swapped figures turbo
  score default commonvoice13 test reference dropped turbo
  score best librispeech-other test whisper-base
  score best earnings22 test turbo
  score best commonvoice13 test turbo
  score "$both" speechocean762 test whisper-small
  score default synthetic test reference
  for corpus in librispeech-other earnings22 commonvoice13 synthetic; do
    score default $corpus test "${planted[@]}"
  done
  whole interviews test
  flag interviews-test whisper-base turbo reference "${planted[@]}"
  whole ami test
  flag ami-test turbo
  for kind in quiet channels cross-talk plain; do scenes $kind test; done
  scenes languages test de-test
  for kind in quiet channels cross-talk languages; do flag $kind-test reference planted; done
  flag plain-test half swapped condensed redacted
fi
if stage 4 calibrate; then python "$here/calibrate.py" "$out"; fi
if stage 5 report; then python "$here/report.py" "$out"; fi
