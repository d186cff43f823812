#!/usr/bin/env bash
# Uses a finished build as others would, from outside the checkout: check.sh BUILD_DIR
set -euo pipefail

build=$(cd "$1" && pwd)
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Runs a command, and shows its output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || {
        cat "$work/log"
        echo "failed: $*"
        return 1
    }
}

check_command() {
    rm -rf game
    quietly "$1" init game
    quietly "$1" validate --strict game
    quietly "$1" run game --ticks 10 --dump dump.json
    grep -Eq '"tick": ?10\b' dump.json
}

fresh_host() {
    rm -rf host
    cp -R "$root/tests/install/host" host
}

run_host() {
    [[ $(cd host && "$@") == "count 42" ]]
}

run_inspected() {
    [[ $(cd host && "$@") == http://127.0.0.1:*'"result":{"tick":0}}' ]]
}

check_cmake_host() {
    fresh_host
    quietly cmake -S host -B host/build "$@"
    quietly cmake --build host/build --parallel "$(getconf _NPROCESSORS_ONLN)"
    run_host build/host
}

links_shared_library() {
    [[ $(readelf --dynamic "$1") == *'[libdiecast.so.1]'* ]]
}

echo "cmake --install, to a prefix that then moves"
quietly cmake --install "$build" --prefix "$work/staged"
mv staged prefix
check_command prefix/bin/diecast
test -s prefix/share/man/man1/diecast.1

for compiler in gcc clang; do
    echo "find_package with $compiler, shared and static"
    options=(-DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_C_COMPILER="$compiler")
    check_cmake_host "${options[@]}"
    links_shared_library host/build/host
    run_inspected build/inspected
    run_host build/scripted
    grep -q Counter_LAYOUT host/build/components.h
    check_cmake_host "${options[@]}" -DLINKAGE=static
    run_inspected build/inspected
    run_host build/scripted
    if links_shared_library host/build/host || links_shared_library host/build/inspected; then
        echo "the static host links the shared library"
        exit 1
    fi
done

echo "find_package, when something is not there"
mkdir nothing
for modules in "$work/nothing" "$(pkg-config --variable=pc_path pkg-config)"; do
    rm -rf finding
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$modules quietly cmake -S "$root/tests/install/finding" \
        -B finding -DCMAKE_PREFIX_PATH="$work/prefix" -DEMPTY_MODULES="$work/nothing"
done

echo "the installed command loads a plugin"
quietly prefix/bin/diecast run host/project --ticks 3 --dump dump.json
grep -Eq '"count": ?42\b' dump.json

echo "pkg-config, shared and static"
pc=$(find "$work/prefix" -name diecast.pc)
libdir=$(pkg-config --variable=libdir "$pc")
read -ra cflags < <(pkg-config --cflags "$pc")
read -ra shared < <(pkg-config --libs "$pc")
read -ra static < <(pkg-config --libs --static "$pc")
fresh_host
cc -shared -fPIC "${cflags[@]}" host/counting.c -o host/project/libcounting.so
cc "${cflags[@]}" host/host.c "${shared[@]}" -o host/shared
run_host env LD_LIBRARY_PATH="$libdir" ./shared
cc -rdynamic "${cflags[@]}" host/host.c "${static[@]/#-ldiecast/-Wl,--whole-archive,-l:libdiecast.a,--no-whole-archive}" -o host/static
run_host ./static
read -ra shared < <(PKG_CONFIG_PATH=$(dirname "$pc") pkg-config --cflags --libs diecast-inspect)
read -ra static < <(PKG_CONFIG_PATH=$(dirname "$pc") pkg-config --cflags --libs --static diecast-inspect)
cc host/inspected.c "${shared[@]}" -o host/shared
run_inspected env LD_LIBRARY_PATH="$libdir" ./shared
static=("${static[@]/%-ldiecast/-l:libdiecast.a}")
cc host/inspected.c "${static[@]/%-ldiecast-inspect/-l:libdiecast-inspect.a}" -o host/static
run_inspected ./static
read -ra shared < <(PKG_CONFIG_PATH=$(dirname "$pc") pkg-config --cflags --libs diecast-lua)
read -ra static < <(PKG_CONFIG_PATH=$(dirname "$pc") pkg-config --cflags --libs --static diecast-lua)
cc host/scripted.c "${shared[@]}" -o host/shared
run_host env LD_LIBRARY_PATH="$libdir" ./shared
static=("${static[@]/%-ldiecast/-l:libdiecast.a}")
cc host/scripted.c "${static[@]/%-ldiecast-lua/-l:libdiecast-lua.a}" -o host/static
run_host ./static

echo "the .deb and the tarball"
quietly cpack --config "$build/CPackConfig.cmake" -B packages
dpkg-deb --extract packages/diecast_*.deb deb
check_command deb/usr/bin/diecast
[[ $(dpkg-deb --field packages/diecast_*.deb Depends) == *libuv1* ]]
tar -xzf packages/diecast-*.tar.gz
check_command diecast-*/bin/diecast
check_cmake_host -DCMAKE_PREFIX_PATH="$(echo "$work"/diecast-*)"

echo "FetchContent, where pkg-config knows neither Check nor libmicrohttpd, and libuv is 1.43"
git init -q --initial-branch=main repository
(cd "$root" && git ls-files -z --cached --others --exclude-standard | tar --null -T - -cf -) |
    tar -xf - -C repository
git -C repository add --all
git -C repository -c user.name=check -c user.email=check@example.invalid commit -qm Snapshot
mkdir modules
for module in libcjson libuv libpcre2-8; do
    cp "$(pkg-config --variable=pcfiledir "$module")/$module.pc" modules
done
PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$work/modules CPATH=$root/tests/install/old_libuv \
    check_cmake_host -DDIECAST_URL="file://$work/repository"

echo "plain cmake without Check skips the tests, unless they are asked for"
plain=(env PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$work/modules"
    cmake -S repository -B plain -DDIECAST_BUILD_CLI=OFF)
quietly "${plain[@]}"
grep -q 'Skipping the tests, which need Check' log
if "${plain[@]}" -DDIECAST_BUILD_TESTS=ON >log 2>&1; then
    echo "the tests were asked for, and left out without an error"
    exit 1
fi

echo "The installed product works."
