# Installs whatever is missing. Sourced by ./lown and ./check, which set $root.

UV_VERSION=0.11.26

say() { echo "lown: $*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_install() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

install_programs() {
    if has apt-get; then
        apt_install tesseract-ocr tesseract-ocr-eng poppler-utils
    elif has dnf; then
        as_root dnf install -y tesseract tesseract-langpack-eng poppler-utils
    elif has pacman; then
        as_root pacman -S --needed --noconfirm tesseract tesseract-data-eng poppler
    else
        has brew && brew install tesseract poppler
    fi
}

find_uv() {
    uv=uv
    uv --version >/dev/null 2>&1 && return
    uv=$root/.tools/bin/uv
    "$uv" --version >/dev/null 2>&1 && return
    say "installing uv into $root/.tools"
    # Debian and Ubuntu ship Python without the part that makes environments.
    if ! python3 -c 'import ensurepip' 2>/dev/null && has apt-get; then apt_install python3-venv; fi
    python3 -m venv --clear "$root/.tools"
    "$root/.tools/bin/python" -m pip install --quiet "uv==$UV_VERSION"
}

# set_up NAME [OPTION...]: the options are for `uv sync`; NAME tells apart what they install.
set_up() {
    stamp=$root/.venv/$1.stamp
    shift
    if ! has tesseract || ! has pdftoppm; then
        say "installing Tesseract and Poppler with the system's package manager"
        install_programs >&2 </dev/null ||
            say "that failed. Reading scans needs Tesseract and Poppler: ask an administrator."
    fi
    wanted="$root $(cat "$root/pyproject.toml" "$root/uv.lock" | cksum)"
    if [ ! -x "$root/.venv/bin/python" ] || [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        find_uv >&2
        say "installing the locked libraries into $root/.venv (about 3 GB to fetch, once)"
        UV_PROJECT_ENVIRONMENT=$root/.venv "$uv" sync --quiet --project "$root" "$@" >&2
        echo "$wanted" >"$stamp"
    fi
}
