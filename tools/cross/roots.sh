# shellcheck shell=bash
# The libraries that cross builds link, made once from Debian's archive and kept in the user's cache.
shopt -s extglob

cross=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/cross/apt.sh
source "$cross/apt.sh"

# use_root NAME FILE... sets DIECAST_CROSS_ROOT to a folder of libraries that is kept between builds,
# until one of the files changes. Unless it is complete, make_NAME_root fills it, with a scratch
# folder as its argument.
use_root() {
    local key scratch
    key=$(cat "${@:2}" "$cross/apt.sh" "$cross/roots.sh" | sha256sum | cut -c -12)
    export DIECAST_CROSS_ROOT=${XDG_CACHE_HOME:-$HOME/.cache}/diecast/$1-$key
    if [[ ! -f $DIECAST_CROSS_ROOT/complete ]]; then
        echo "Preparing the libraries for $1 in $DIECAST_CROSS_ROOT"
        scratch=$DIECAST_CROSS_ROOT/scratch
        rm -rf "$DIECAST_CROSS_ROOT"
        mkdir -p "$scratch"
        "make_$1_root" "$scratch"
        rm -rf "$scratch"
        touch "$DIECAST_CROSS_ROOT/complete"
    fi
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output" >&2 && return 1; }
}

make_windows_root() {
    local package
    private_apt_update "$1" deb-src
    for package in check cjson libcsv libmicrohttpd libuv1 lua5.4 pcre2 utf8proc; do
        fetch_source "$1" $package
    done
    quietly cmake -S "$cross/libraries" -B "$1/build" -G Ninja --toolchain "$cross/windows.cmake" \
        -DSOURCES="$1" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" \
        -DCMAKE_INSTALL_PREFIX="$DIECAST_CROSS_ROOT/usr"
    quietly cmake --build "$1/build" --target install
}

# The cross compiler brings its own C library.
make_arm64_root() {
    local package arm64=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
    private_apt_update "$1" deb "${arm64[@]}"
    quietly private_apt apt-get "$1" "${arm64[@]}" install --download-only --yes \
        --no-install-recommends check libcjson-dev libcsv-dev liblua5.4-dev libmicrohttpd-dev \
        libpcre2-dev libutf8proc-dev libuv1-dev
    mkdir -p "$DIECAST_CROSS_ROOT/usr/lib"
    ln -s usr/lib "$DIECAST_CROSS_ROOT/lib"
    for package in "$1"/cache/archives/*.deb; do
        if [[ ${package##*/} != @(libc6|libc-dev|linux-libc)* ]]; then
            dpkg-deb --fsys-tarfile "$package" |
                tar -x --keep-directory-symlink -C "$DIECAST_CROSS_ROOT"
        fi
    done
}
