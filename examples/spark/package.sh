#!/usr/bin/env bash
# Builds FOLDER/oriel_spark.zip, the one file that a cluster needs: the Python package with the
# native module inside it.
set -euo pipefail

if [[ $# -ne 1 || $1 == -* ]]; then
  echo "usage: $0 FOLDER" >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

mkdir -p "$1" "$staging/oriel_spark"
cp "$here"/oriel_spark/*.py "$staging/oriel_spark"
# The C++ runtime is linked in and hidden, since executors may have another version of it.
"${CXX:-c++}" -std=c++20 -O2 -shared -fPIC -fvisibility=hidden \
  -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL \
  -I"$here/../../include" "$here/native/module.cpp" -o "$staging/oriel_spark/liboriel_arrow.so"
"${PYTHON:-python3}" -m zipfile -c "$1/oriel_spark.zip" "$staging/oriel_spark"
