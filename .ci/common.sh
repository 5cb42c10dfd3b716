# shellcheck shell=bash
# What the scripts in this folder share. They source it from the top of the checkout.

need_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >/dev/null
}

# The project's files as they are now, with nothing built.
copy_project() {
    mkdir -p "$1"
    git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$1"
}

# Builds a copy of the project for this machine, in $WORK/native, and writes its results to $WORK/native.txt.
native_results() (
    copy_project "$WORK/native"
    cd "$WORK/native" || exit
    python3 -m venv .venv
    .venv/bin/pip install -q .  # and leaves the core's C in build/
    PYTHONPATH=$PWD C64EMU_DATA=$WORK/data .venv/bin/python .ci/results.py >"$WORK/native.txt"
)

# The system's name. Its results come on stdin.
same_results() {
    diff --strip-trailing-cr "$WORK/native.txt" -
    echo "All $(wc -l <"$WORK/native.txt") results are the same on $1."
}

if [ -z "${WORK:-}" ]; then
    WORK=$(mktemp -d)
    trap 'rm -rf "$WORK"' EXIT
fi
