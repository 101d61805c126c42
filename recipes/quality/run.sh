#!/usr/bin/env bash
# Fits the presets' calibrators on dev splits, and measures them on test splits.
#
#   --data DIR          holds librispeech-other/, commonvoice13/, earnings22/, speechocean762/,
#                       librispeech/ and commonvoice/<language>/; see docs/evaluation.md
#   --out DIR           default: exp/quality
#   --stage N           start at: 1 dev, 2 calibrate, 3 test, 4 joined, 5 languages, 6 planted,
#                       7 report. Stage 6 flags with the calibrator that is installed
#   --stop-stage N      stop after it
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
parse_options "$@"
[[ -d $data/earnings22 ]] || die "give the folder that holds earnings22 with --data"
out=${out:-exp/quality}
ctc=nvidia/parakeet-ctc-0.6b tdt=nvidia/parakeet-tdt-0.6b-v3

# Scores split $2 of corpus $1, with `preset` or else best. The other arguments name generators.
score() {
  local corpus=$1 split=$2 kind=commonvoice language=en generator file model arguments=()
  local folder=$out/${corpus##*/}-$split
  [[ $corpus != speechocean762 ]] || kind=speechocean762
  [[ $corpus != commonvoice/?? || $corpus == */en ]] || language=${corpus##*/}
  asrconf prepare "$kind" "$data/$corpus" "$split" --language "$language" \
    -o "$folder/reference.jsonl"
  for generator in "${@:3}"; do
    file=$folder/$generator.jsonl
    case $generator in
      reference) ;;
      whisper-* | tdt)
        [[ $generator == tdt ]] && model=$tdt || model=openai/$generator
        step asrconf transcribe "$folder/reference.jsonl" --model "$model" --cache "$out/cache" \
          -o "$file"
        ;;
      *) step python "$here/given.py" "$folder/reference.jsonl" "$data/$corpus" -o "$file" ;;
    esac
    arguments+=("$file" -o "$folder/$generator.scored.jsonl")
  done
  step asrconf score "${arguments[@]}" --preset "${preset:-best}" --cache "$out/cache"
}

if stage 1 dev; then
  score librispeech-other dev reference dropped whisper-base people-{1..7}
  score earnings22 dev reference cleaned whisper-base turbo tdt
  score commonvoice13 dev reference dropped whisper-base turbo tdt
  score speechocean762 dev reference whisper-base
fi
if stage 2 calibrate; then
  cat "$out"/*-dev/reference.jsonl >"$out/dev-reference.jsonl"
  # A strong engine's transcripts are most like what users bring, so they count three times.
  files=("$out"/*-dev/*.scored.jsonl "$out"/*-dev/turbo.scored.jsonl{,})
  note="Dev splits of LibriSpeech other, Earnings-22, Common Voice 13 and speechocean762"
  fitting=("${files[@]}" "$out/dev-reference.jsonl" --lenient --ignore-digits --note "$note")
  for file in "$out"/*-dev/{reference,cleaned,dropped,people-?}.scored.jsonl; do
    # speechocean762's references are the prompts, which nobody wrote down by ear.
    [[ $file == *speechocean762* ]] || fitting+=(--person-file "$file")
  done
  step asrconf calibrate "${fitting[@]}" --scorer $ctc -o "$out/calibrators/parakeet-ctc.json"
  step asrconf calibrate "${fitting[@]}" --scorer $ctc --scorer $tdt \
    -o "$out/calibrators/parakeet-ctc+tdt.json"
fi
if stage 3 test; then
  # The glossary is made from these, also in a run that starts here.
  asrconf prepare commonvoice "$data/earnings22" dev --language en \
    -o "$out/earnings22-dev/reference.jsonl"
  score librispeech-other test reference dropped whisper-base people-{1..7}
  score earnings22 test reference cleaned dropped swapped turbo tdt
  score commonvoice13 test reference dropped turbo
  score speechocean762 test whisper-small
  preset=default score commonvoice/en test azure google deepspeech whisper-base
fi
if stage 4 joined; then
  step python "$here/join.py" "$out/earnings22-test/turbo.jsonl" -o "$out/joined/call.wav"
  step asrconf score "$out/joined/call.jsonl" --preset default --cache "$out/cache" \
    -o "$out/joined/call.scored.jsonl"
fi
if stage 5 languages; then
  for language in de es ru; do score "commonvoice/$language" test whisper-small; done
fi
if stage 6 planted; then
  split=$(dirname "$(find -L "$data/librispeech" -name '*.trans.txt' -print -quit)")/../..
  asrconf prepare librispeech "$split/.." "$(cd "$split" && basename "$PWD")" \
    -o "$out/planted/reference.jsonl"
  step python "$here/../robustness/planted.py" "$out/planted/reference.jsonl" 18 \
    -o "$out/planted/18.json"
fi
if stage 7 report; then python "$here/report.py" "$out"; fi
