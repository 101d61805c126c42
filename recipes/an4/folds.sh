# shellcheck shell=bash
# Cross-validation over AN4's speakers: a ladder for each fold, and one matrix of them all.

# shellcheck source=recipes/matrix.sh
. "$(dirname "${BASH_SOURCE[0]}")/../matrix.sh"
scripts=$(dirname "${BASH_SOURCE[0]}")
folds="" fold="" snr=""

# Sets `corpus`, which names AN4 to `asrconf prepare`.
choose_corpus() {
  # ESPnet's copy of CMU's archive.
  local url=https://huggingface.co/datasets/espnet/an4/resolve/main/an4_sphere.tar.gz
  corpus=(an4 "${data:-$out/download}" --language en)
  [[ $data ]] || corpus+=(--download "$url")
}

# Transcribes with model $1's decoder alone, which shows whether that decoder listens to the audio.
decode_by_attention() {
  step asrconf transcribe "$out/lists/tests.jsonl" --model "$1" --ctc-weight 0 \
    --device "$device" -o "$out/attention/${1##*/}.jsonl"
}

# Sets `pooled`, the folder that holds the folds, and the `settings` that they must share.
configure_folds() {
  [[ $folds =~ $count ]] || die "give the number of folds, as in --folds 4"
  [[ ${fold:-1} =~ $count && ${fold:-1} -le $folds ]] || die "--fold takes 1 to $folds, not $fold"
  [[ ${snr:-0} =~ ^-?[0-9]+(\.[0-9]+)?$ ]] || die "--snr takes decibels, such as 20"
  [[ ${ladder:-scratch} == scratch && ! $models$import ]] ||
    die "--folds trains its own ladders, so it takes no --models, --import or other --ladder"
  [[ $presets || $quick ]] || presets="default best"
  configure an4 scratch small
  [[ -f $config ]] || die "$config: no such file"
  choose_corpus
  pooled=$out/folds-$folds noise=$out/folds-$folds/fold-1/noise.json
  settings="config $(cksum <"$config"), depths $depths, bottleneck $bottleneck${quick:+, quick}"
  settings+=", measures $measures, presets $presets"
}

# Points `out` and the models at folder $1.
enter() {
  out=$1
  choose_models
}

# Lists AN4's split $1 in the file $2. With --quick it takes a few clips, of several speakers.
list_fold() {
  local few=(--shard 1/30 --limit 6)
  [[ $1 != train* ]] || few=(--limit 16)
  asrconf prepare "${corpus[@]}" "$1" ${quick:+"${few[@]}"} -o "$2"
}

# Joins the files after $1 into $1.
join_files() {
  mkdir -p "${1%/*}"
  cat "${@:2}" >"$1.new"
  mv "$1.new" "$1"
}

# Finds the noise level with the first fold's deepest model, unless a level was given.
find_noise() {
  local first=$pooled/fold-1
  [[ $snr ]] || step python "$scripts/noise_level.py" "$first/prepared/held-out.jsonl" \
    --model "$first/models/layers-${depths##* }" --cache "$first/cache" --device "$device" \
    -o "$noise" >&2
}

# Sets `snr` to the level that the first fold found, unless one was given.
choose_snr() {
  [[ ! $snr ]] || return 0
  ((fold > 1)) || find_noise
  [[ -f $noise ]] || die "there is no noise level yet; run --fold 1 first, or give --snr"
  snr=$(python -c 'import json, sys; print(json.load(sys.stdin)["snr_db"])' <"$noise")
}

# Stages 1 to 5. A model that fails ends the fold, which could not be pooled without it.
fold_stages() {
  local tests=$out/prepared/tests
  if stage 1 prepare; then
    list_fold "train-$fold-of-$folds" "$out/prepared/train.jsonl"
    list_fold "test-$fold-of-$folds" "$tests/clean.jsonl"
    ((fold > 1)) || list_fold dev "$out/prepared/held-out.jsonl"
  fi
  if stage 2 train; then for_each train_model "${rungs[@]}"; fi
  if stage 3 "telephone line and cross-score"; then
    choose_snr
    step python "$scripts/telephone.py" "$tests/clean.jsonl" --snr="$snr" \
      -o "$tests/telephone.jsonl"
    cross_score $((last_stage < 5 ? last_stage : 5))
  fi
  if stage 5 "attention alone"; then for_each decode_by_attention "${rungs[@]}"; fi
}

# Tells of a fold that ended with status $1.
report_fold() {
  (($1 == 0)) ||
    echo "Fold $fold of $folds failed, and the same command resumes it." \
      "$out/log ends: $(tail -n 1 "$out/log")" >&3
}

# Runs stages 1 to 5 of one fold. They write to its log, since folds run side by side.
run_fold() {
  ((first_stage <= 5)) || die "a fold has stages 1 to 5; leave out --fold to pool the folds"
  # Its record vouches for every stage, so none is passed over. Finished steps are still skipped.
  first_stage=1
  enter "$pooled/fold-$fold"
  mkdir -p "$out"
  # The lock lasts while any process of this fold does, even one that outlived a killed recipe.
  exec 4>"$out/lock"
  python -c 'import fcntl; fcntl.flock(4, fcntl.LOCK_EX | fcntl.LOCK_NB)' 2>/dev/null ||
    die "fold $fold is already running in $out"
  echo "Fold $fold of $folds, up to stage $((last_stage < 5 ? last_stage : 5)): see $out/log" >&2
  exec 3>&2 >>"$out/log" 2>&1
  trap 'report_fold $?' EXIT
  trap 'trap - EXIT; exit 130' INT
  trap 'trap - EXIT; exit 143' TERM
  rm -f "$out/finished"
  fold_stages
  ((last_stage < 5)) || printf '%s\n%g dB\n' "$settings" "$snr" >"$out/finished"
}

# Refuses fold $1 unless it was finished with this run's settings, and the first fold's noise.
need_finished() {
  local record=$pooled/fold-$1/finished
  [[ -s $record ]] || die "fold $1 is not finished; run run.sh --folds $folds --fold $1"
  [[ $(head -n 1 "$record") == "$settings" ]] ||
    die "fold $1 was run with other options; give the same ones, or run it again"
  cmp -s "$record" "$pooled/fold-1/finished" ||
    die "fold $1 has noise at $(tail -n 1 "$record"), unlike fold 1; run it again"
}

# Joins each listing of the folds with its like in the others, and makes the matrix of them all.
pool() {
  local number name parts preset scorer names=() arguments=()
  for number in $(seq "$folds"); do need_finished "$number"; done
  for name in "${rungs[@]##*/}"; do
    names+=({transcripts,attention}/"$name.jsonl")
    for preset in $presets; do names+=("presets/$preset/$name.jsonl"); done
    for scorer in "${rungs[@]##*/}"; do
      names+=("scored/$scorer/$name.jsonl")
      arguments+=("$pooled/scored/$scorer/$name.jsonl")
    done
  done
  for name in "${names[@]}" subsets/{clean,telephone}.jsonl; do
    parts=()
    for number in $(seq "$folds"); do parts+=("$pooled/fold-$number/$name"); done
    join_files "$pooled/$name" "${parts[@]}"
  done
  for name in clean telephone; do arguments+=(--reference "$pooled/subsets/$name.jsonl"); done
  for preset in $presets; do arguments+=(--preset "$preset" "$pooled/presets/$preset"); done
  asrconf matrix "${arguments[@]}" --resample speakers --ladder "$(ladder_names)" \
    ${quick:+--resamples 50} -o "$pooled"
}

# Runs this recipe with the given options for each fold on standard input, `jobs` at a time.
# With more jobs than folds, the folds share them out among their models.
# It prints the folds that succeed. One that fails says so itself, and the others go on.
side_by_side() {
  local all=${jobs:-$((cores < folds ? cores : folds))}
  local most=$((all < folds ? all : folds))
  # shellcheck disable=SC2016  # the inner shell expands these
  OMP_NUM_THREADS=$(threads_for "$most") xargs -n 1 -P "$most" \
    bash -c '! "$@" || echo "${!#}"' - bash "$0" "$@" --jobs $((all / most)) --fold
}

# Runs every fold and pools them. It takes the recipe's options.
run_folds() {
  local succeeded trained=$((last_stage < 2 ? last_stage : 2))
  if ((first_stage <= 5)); then
    # Download once, and refuse too many folds once.
    asrconf prepare "${corpus[@]}" "test-1-of-$folds" -o "$pooled/check.jsonl"
    rm "$pooled/check.jsonl"
    # All are trained before any is tested, since the first one's deepest model sets the noise.
    succeeded=$(seq "$folds" | side_by_side "$@" --stop-stage "$trained")
    [[ $succeeded && ($snr || $(sort -n <<<"$succeeded" | sed -n 1p) == 1) ]] || exit 1
    if ((last_stage >= 3)); then
      find_noise
      succeeded=$(side_by_side "$@" <<<"$succeeded")
    fi
    (($(wc -w <<<"$succeeded") == folds)) || exit 1
  fi
  if stage 6 matrix; then
    pool
    python "$scripts/report.py" "$pooled" "${rungs[@]##*/}"
  fi
}
