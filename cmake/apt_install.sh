#!/usr/bin/env bash
# On Debian or Ubuntu, names those of the given packages that are missing and installs them.
# Elsewhere it does nothing, and CMake fetches the libraries that it cannot find.
set -euo pipefail
command -v apt-get >/dev/null || exit 0

missing=()
for package in "$@"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing missing packages: ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}"
