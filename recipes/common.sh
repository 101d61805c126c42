# shellcheck shell=bash
# The driver that recipes share: their options, their stages, and skipping finished work.

data="" out="" quick="" cluster="" first_stage=1 last_stage=99

die() {
  echo "${0##*recipes/}: $*" >&2
  exit 1
}

usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
  [[ ! ${shared_help-} ]] || echo "${shared_help#?}"
  echo "  --cluster ADDRESS   transcribe and score on this Dask scheduler's workers"
}

# Reads the shared options. A recipe adds its own by declaring them in `extra_options`.
# shellcheck disable=SC2034  # the recipe reads what this sets
parse_options() {
  while (($#)); do
    case $1 in
      -h | --help) usage; exit ;;
      --quick) quick=1; shift; continue ;;
      --data) data=${2-} ;;
      --out) out=${2-} ;;
      --cluster) cluster=${2-} ;;
      --stage) first_stage=${2-} ;;
      --stop-stage) last_stage=${2-} ;;
      *)
        [[ " ${extra_options-} " == *" $1 "* ]] || die "unknown option $1; try --help"
        printf -v "${1#--}" %s "${2-}"
        ;;
    esac
    (($# > 1)) || die "$1 needs a value"
    shift 2
  done
  [[ $first_stage$last_stage =~ ^[0-9]+$ ]] || die "a stage is a number"
  # Recipes' scripts import bench.py and costs.py.
  PYTHONPATH=$(dirname "${BASH_SOURCE[0]}")${PYTHONPATH:+:$PYTHONPATH}
  export PYTHONPATH
  # Use the environment that `make` built, unless another one is active.
  command -v asrconf >/dev/null || PATH=$(dirname "${BASH_SOURCE[0]}")/../.venv/bin:$PATH
  command -v asrconf >/dev/null || die "asrconf is not installed; run make demo first"
}

# Whether to run stage $1, which is called $2.
stage() {
  ((first_stage <= $1 && $1 <= last_stage)) || return 1
  echo "== Stage $1: $2" >&2
}

# Runs a command unless its -o outputs are up to date, as cross-score does with its own steps.
step() {
  [[ ! $cluster || ! "$1 ${2-}" =~ ^asrconf\ (transcribe|score)$ ]] ||
    set -- "$@" --cluster "$cluster"
  python "$(dirname "${BASH_SOURCE[0]}")/step.py" "$@"
}
