# shellcheck shell=bash
# Finds out what is missing and installs it, for ./dev and the scripts in .ci/. Things are looked
# for by what they provide, so any way of installing them counts.

has_program() { command -v "$1" >/dev/null; }
has_module() { has_program pkg-config && pkg-config --exists "$1"; }
has_file() { [[ -e $1 ]]; }
has_python() { PATH=/usr/bin:$PATH python3 -c "import $1" 2>/dev/null; }

cores() { getconf _NPROCESSORS_ONLN; }

# need KIND:NAME=PACKAGES... installs the Debian packages of each NAME that has_KIND does not find.
# Without "=PACKAGES", the package is NAME.
need() {
    local requirement thing packages missing=()
    for requirement; do
        thing=${requirement%%=*}
        if ! "has_${thing%%:*}" "${thing#*:}"; then
            read -ra packages <<<"${requirement##*[:=]}"
            missing+=("${packages[@]}")
        fi
    done
    if [[ ${#missing[@]} -gt 0 ]]; then
        install_packages "${missing[@]}" >&2
    fi
}

install_packages() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if ! has_program apt-get; then
        echo "Install what Debian calls these packages, and try again: $*"
        return 1
    fi
    if [[ $EUID -ne 0 ]]; then
        if ! has_program sudo; then
            echo "Run this as root, and try again: apt-get install $*"
            return 1
        fi
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing the missing packages: $*"
    "${as_root[@]}" apt-get update -qq || echo "Going on with the package lists as they are."
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

need_build_packages() {
    need "program:cc=gcc libc6-dev" program:make program:cmake program:pkg-config \
        module:libcjson=libcjson-dev module:libuv=libuv1-dev module:libpcre2-8=libpcre2-dev \
        module:libmicrohttpd=libmicrohttpd-dev module:libutf8proc=libutf8proc-dev \
        module:lua5.4=liblua5.4-dev file:/usr/include/csv.h=libcsv-dev
}

need_test_packages() {
    need_build_packages
    need module:check program:c++=g++ program:python3 program:git
    need python:jsonschema=python3-jsonschema
    if [[ $OSTYPE == linux-gnu* ]]; then
        need file:/usr/share/i18n/locales/de_DE=locales
    fi
}

need_sandbox_packages() {
    need_build_packages
    need program:c++=g++ module:sdl2=libsdl2-dev module:box2d=libbox2d-dev
}
