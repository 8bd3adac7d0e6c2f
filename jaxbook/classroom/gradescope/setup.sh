#!/usr/bin/env bash
# Install the instructor's Python and JAX beside this folder, and jaxbook from the wheel in it.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
home="$(dirname "$source")/jaxbook"
umask 022

python3 -m pip --version >/dev/null 2>&1 || { apt-get update && apt-get install --yes python3-pip; }
python3 -m pip install --quiet --upgrade --target "$home/uv" uv

# Not under /root, where the user who runs students' code could not read it.
export UV_PYTHON_INSTALL_DIR="$home/python"
"$home/uv/bin/uv" venv --no-project --clear --python "$(cat "$source/python-version")" "$home/env"
cd "$source"
"$home/uv/bin/uv" pip install --quiet --python "$home/env" --compile-bytecode --link-mode copy \
  --requirement versions.txt ./jaxbook-*.whl
