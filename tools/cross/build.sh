# shellcheck shell=bash
# Cross builds, for ./dev and the scripts in .ci/. Needs tools/packages.sh, and Debian's archive.

# shellcheck source=tools/cross/roots.sh
source "$(dirname "${BASH_SOURCE[0]}")/roots.sh"
checkout=${cross%/tools/cross}

# configure NAME OPTIONS... prepares build-NAME, afresh if its libraries are other ones than before.
configure() {
    local folder=$checkout/build-$1
    if ! grep -qsxF "DIECAST_CROSS_ROOT:INTERNAL=$DIECAST_CROSS_ROOT" "$folder/CMakeCache.txt"; then
        rm -rf "$folder"
    fi
    cmake -S "$checkout" -B "$folder" -G Ninja --toolchain "$cross/$1.cmake" --log-level=WARNING \
        -DDIECAST_CROSS_ROOT:INTERNAL="$DIECAST_CROSS_ROOT" "${@:2}"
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
    # The preloader keeps Linux's heap from the addresses that Wine needs to start.
    need "program:wine=wine wine64" file:/usr/lib/wine/wine64-preloader=wine64-preloader
    export WINEPREFIX=$DIECAST_CROSS_ROOT/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe="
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
