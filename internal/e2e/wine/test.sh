#!/usr/bin/env bash
# Runs `go test` for Windows under Wine, with a prefix and a home of its own.
# The arguments are those of go test. It was written for Debian 12's Wine 8.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/tasuki-dev/wine
prefix=$cache/prefix
mkdir -p "$cache/home"

isolated() {
  env -i PATH=/usr/bin:/bin HOME="$cache/home" LANG=C.UTF-8 RAPID_SEED="${RAPID_SEED:-1}" \
    WINEPREFIX="$prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' WINEPATH="${WINDOWS_PATH:-}" "$@"
}

# go test calls this script again for each test program.
if [ "${1:-}" = --exec ]; then
  shift
  isolated wine "$@"
  exit
fi

# Go's runtime needs ProcessPrng, which this Wine lacks.
library=$prefix/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$library" ]; then
  isolated wineboot --init
  x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
C
fi

# Nor has it the newer way to delete a file, so Go is made to use the older one.
original=$(go env GOROOT)/src/internal/syscall/windows/at_windows.go
sed 's/^var TestDeleteatFallback bool/& = true/' "$original" >"$cache/at_windows.go"
printf '{"Replace": {"%s": "%s"}}' "$original" "$cache/at_windows.go" >"$cache/overlay.json"

# Wine's own services would hold the output of the first test program open, so they start here, and end with the script.
trap 'isolated wineserver --kill' EXIT
isolated wineserver --persistent >/dev/null 2>&1 || true
isolated wineboot >/dev/null 2>&1
GOOS=windows go test -count=1 -overlay "$cache/overlay.json" -exec "$(realpath "$0") --exec" "$@"
