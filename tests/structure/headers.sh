#!/usr/bin/env bash
# Compiles each public header alone, twice over, as C11 and as C++: headers.sh C_COMPILER
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../runtime/include"

flags=(-I. -I../../inspect/include -I../../lua/include -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
for header in diecast/*.h diecast/lua.h diecast/inspect.h diecast/scenario.h; do
    echo "$header"
    unit=$(printf '#include <%s>\n' "$header" "$header")
    "$1" -std=c11 -Wstrict-prototypes "${flags[@]}" -x c - <<<"$unit"
    "${CXX:-c++}" -std=c++11 "${flags[@]}" -x c++ - <<<"$unit"
    if [[ -f $header && $header != diecast/diecast.h ]] && ! grep -q "\"$header\"" diecast/diecast.h; then
        echo "diecast.h does not include $header"
        exit 1
    fi
done
