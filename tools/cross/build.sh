# shellcheck shell=bash
# Cross builds, for ./dev and the scripts in .ci/. Needs tools/packages.sh, and Debian's archive.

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
        --no-warn-unused-cli -DDIECAST_CROSS_ROOT:INTERNAL="$DIECAST_CROSS_ROOT" "${@:2}"
}

use_windows() {
    need program:cmake program:ninja=ninja-build program:pkg-config program:dpkg-source=dpkg-dev \
        program:x86_64-w64-mingw32-gcc-win32=gcc-mingw-w64-x86-64-win32 "program:wine=wine wine64"
    use_root windows "$cross/libraries/CMakeLists.txt" "$cross/windows.cmake"
}

# Wine keeps its prefix with the build, and its server waits for the next program.
start_wine() {
    export WINEPREFIX=$DIECAST_CROSS_ROOT/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe=" DISPLAY='' WAYLAND_DISPLAY=''
    mkdir -p "$WINEPREFIX"
    wineserver --persistent </dev/null &>/dev/null || true
    wineboot --init </dev/null &>/dev/null
}
