# shellcheck shell=bash
# Cross-validation over AN4's speakers: a ladder for each fold, and one matrix of them all.

# shellcheck source=recipes/matrix.sh
. "$(dirname "${BASH_SOURCE[0]}")/../matrix.sh"
scripts=$(dirname "${BASH_SOURCE[0]}")
folds="" fold="" jobs="" snr=""

# Sets `corpus`, which names AN4 to `asrconf prepare`. A download goes below folder $1.
choose_corpus() {
  # ESPnet's copy of CMU's archive.
  local url=https://huggingface.co/datasets/espnet/an4/resolve/main/an4_sphere.tar.gz
  corpus=(an4 "${data:-$1/download}" --language en)
  [[ $data ]] || corpus+=(--download "$url")
}

# Sets `root`, the folder of a run without folds, and `pooled`, that of the folds.
configure_folds() {
  local count='^[1-9][0-9]{0,8}$'
  [[ $folds =~ $count ]] || die "give the number of folds, as in --folds 4"
  [[ ${jobs:-1} =~ $count ]] || die "--jobs takes a number from 1"
  [[ ${fold:-1} =~ $count && ${fold:-1} -le $folds ]] || die "--fold takes 1 to $folds, not $fold"
  [[ ${snr:-0} =~ ^-?[0-9]+(\.[0-9]+)?$ ]] || die "--snr takes decibels, such as 20"
  [[ ${ladder:-scratch} == scratch && ! $models$import ]] ||
    die "--folds trains its own ladders, so it takes no --models, --import or other --ladder"
  configure an4 scratch small
  root=$out pooled=$out/folds-$folds
  choose_corpus "$root"
}

# Points `out` and the models at fold $1. The first has the ladder of a run without folds.
enter_fold() {
  out=$pooled/fold-$1
  if (($1 == 1)); then choose_models "$root"; else choose_models "$out"; fi
}

# Lists AN4's split $1 in the file $2. With --quick it takes a few clips, of several speakers.
list_fold() {
  local few=(--shard 1/30 --limit 6)
  [[ $1 != train* ]] || few=(--limit 16)
  timed "$2" - asrconf prepare "${corpus[@]}" "$1" ${quick:+"${few[@]}"} -o "$2"
}

# Sets `snr` to the level that the first fold finds, and waits while that fold is at it.
await_noise_level() {
  local finder
  while finder=$(cat "$pooled/noise.pid" 2>/dev/null) && kill -0 "$finder" 2>/dev/null; do
    sleep 2
  done
  [[ -f $pooled/snr.txt.done ]] || die "there is no noise level yet; run fold 1, or give --snr"
  snr=$(<"$pooled/snr.txt")
}

fold_stages() {
  local model
  if stage 1 prepare; then
    list_fold "train-$fold-of-$folds" "$trained/lists/train.jsonl"
    list_fold "test-$fold-of-$folds" "$out/subsets/clean.jsonl"
    ((fold > 1)) || list_fold dev "$out/lists/held-out.jsonl"
  fi
  if stage 2 train; then
    # The deepest goes first, since the other folds will need the noise level that it sets.
    train_model "${rungs[-1]}"
    if [[ $fold == 1 && ! $snr ]]; then
      step python "$scripts/noise_level.py" "$out/lists/held-out.jsonl" --model "${rungs[-1]}" \
        -o "$pooled/snr.txt" -o "$pooled/noise.md"
    fi
    for model in "${rungs[@]}"; do
      ((fold > 1)) || rm -f "$pooled/noise.pid"
      train_model "$model"
    done
  fi
  ((fold > 1)) || rm -f "$pooled/noise.pid"
  if stage 3 "telephone line"; then
    [[ $snr ]] || await_noise_level
    step python "$scripts/telephone.py" "$out/subsets/clean.jsonl" --snr="$snr" \
      -o "$out/subsets/telephone.jsonl"
    mkdir -p "$out/lists"
    cat "$out"/subsets/*.jsonl >"$out/lists/tests.jsonl"
  fi
  run_models
}

# Tells how the fold ended: $1 is its exit status.
report_fold() {
  ((fold > 1)) || rm -f "$pooled/noise.pid"
  (($1 == 0)) ||
    echo "Fold $fold of $folds failed; the same command goes on from there." \
      "$out/log ends: $(tail -n 1 "$out/log")" >&3
}

# Runs stages 1 to 5 of one fold. They write to its log, since folds run side by side.
run_fold() {
  enter_fold "$fold"
  mkdir -p "$out"
  ((first_stage <= 5)) || return 0
  echo "Fold $fold of $folds: see $out/log" >&2
  exec 3>&2 >>"$out/log" 2>&1
  trap 'report_fold $?' EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM
  ((fold > 1)) || echo $$ >"$pooled/noise.pid"
  rm -f "$out/finished"
  fold_stages
  ((last_stage < 5)) || touch "$out/finished"
}

# Joins each listing of the folds with its like in the others.
pool() {
  local number file name parts
  for ((number = 1; number <= folds; number++)); do
    [[ -f $pooled/fold-$number/finished ]] || die "fold $number is not finished; run --fold $number"
  done
  for file in "$pooled"/fold-1/{subsets,transcripts,scored/*}/*.jsonl; do
    name=${file#"$pooled/fold-1/"} parts=()
    for ((number = 1; number <= folds; number++)); do parts+=("$pooled/fold-$number/$name"); done
    mkdir -p "$pooled/${name%/*}"
    cat "${parts[@]}" >"$pooled/$name"
  done
}

# Runs every fold, each as this recipe with the same options and --fold, and then pools them.
run_folds() {
  local cores threads
  if ((first_stage <= 5)); then
    # Download once, and refuse too many folds once.
    asrconf prepare "${corpus[@]}" "test-1-of-$folds" -o "$pooled/check.jsonl"
    rm "$pooled/check.jsonl"
    cores=$(env -u OMP_NUM_THREADS nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
    jobs=${jobs:-$((cores < folds ? cores : folds))}
    threads=${OMP_NUM_THREADS:-$((cores > jobs ? cores / jobs : 1))}
    # A fold that fails says so itself, and the others go on.
    seq "$folds" | OMP_NUM_THREADS=$threads xargs -n 1 -P "$jobs" bash "$0" "$@" --fold || exit 1
  fi
  if stage 6 matrix; then
    pool
    out=$pooled
    choose_models "$root"
    make_matrix --resample speakers
    python "$scripts/report.py" "$pooled" "$root"
  fi
}
