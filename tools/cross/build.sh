# shellcheck shell=bash
# Cross builds, for ./dev and the scripts in .ci/. Needs tools/packages.sh, and Debian's archive.
shopt -s extglob

cross=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=${cross%/tools/cross}
# shellcheck source=tools/cross/apt.sh
source "$cross/apt.sh"

# use_root NAME FILE... sets DIECAST_CROSS_ROOT to a folder of libraries that is kept between builds,
# until one of the files changes. Unless it is complete, make_NAME_root fills it, with a scratch
# folder as its argument.
use_root() {
    local key scratch
    key=$(cat "${@:2}" "$cross/apt.sh" "$cross/build.sh" | sha256sum | cut -c -12)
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
        -DSOURCES="$1" -DCMAKE_C_FLAGS="-O2 -DNDEBUG" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_INSTALL_PREFIX="$DIECAST_CROSS_ROOT/usr"
    quietly cmake --build "$1/build" --target install
}

# configure NAME OPTIONS... prepares build-NAME, afresh if its libraries are other ones than before.
configure() {
    local folder=$checkout/build-$1
    if ! grep -qsxF "DIECAST_CROSS_ROOT:INTERNAL=$DIECAST_CROSS_ROOT" "$folder/CMakeCache.txt"; then
        rm -rf "$folder"
    fi
    cmake -S "$checkout" -B "$folder" -G Ninja --toolchain "$cross/$1.cmake" --log-level=WARNING \
        -DDIECAST_CROSS_ROOT:INTERNAL="$DIECAST_CROSS_ROOT" "${@:2}"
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

use_arm64() {
    need program:cmake program:ninja=ninja-build program:pkg-config program:qemu-aarch64=qemu-user \
        "program:aarch64-linux-gnu-gcc=gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
    use_root arm64 "$cross/arm64.cmake"
}

use_windows() {
    need program:cmake program:ninja=ninja-build program:pkg-config program:dpkg-source=dpkg-dev \
        program:x86_64-w64-mingw32-gcc-win32=gcc-mingw-w64-x86-64-win32
    use_root windows "$cross/libraries/CMakeLists.txt" "$cross/windows.cmake"
}

configure_windows() {
    configure windows -DCMAKE_INSTALL_BINDIR:PATH=. -DCMAKE_INSTALL_DOCDIR:PATH=docs "$@"
}

# Starts a Wine of the build's own, which ends with the script. If the first program started it,
# Wine's services would hold that program's output open.
use_wine() {
    need "program:wine=wine wine64"
    export WINEPREFIX=$DIECAST_CROSS_ROOT/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe="
    unset DISPLAY WAYLAND_DISPLAY
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill' EXIT
    wineserver --persistent </dev/null &>/dev/null || true
    wineboot </dev/null &>/dev/null
}

# Makes build-windows/diecast-VERSION-windows-x86_64.zip, and prints its path.
make_zip() {
    local build=$checkout/build-windows
    cmake --build "$build" --target diecast_zip >&2
    echo "$build"/diecast-*-windows-x86_64.zip
}
