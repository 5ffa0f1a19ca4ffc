# Python, and an environment for each dependency group of pyproject.toml.

python_is_ready() {
  python3 -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# python_folder GROUP: its name changes whenever what it should hold does.
python_folder() {
  local checksum
  checksum=$({ python3 -VV && cat pyproject.toml constraints.txt; } | cksum | cut -d ' ' -f 1)
  echo "$CACHE/python-$checksum/$1"
}

# need_python GROUP
need_python() {
  python_is_ready || apt_install "Python 3.11 or newer" python3 python3-venv ca-certificates
  python_is_ready || die "Missing: Python 3.11 or newer, as python3, with its venv module."
  local folder
  folder=$(python_folder "$1")
  if [[ -e $folder/.complete ]]; then return; fi
  local install=(install --quiet --disable-pip-version-check --constraint constraints.txt)
  if [[ $1 == base ]]; then
    python3 -m venv --clear "$folder"
    # The pip that comes with Python may be too old to read groups.
    "$folder/bin/pip" "${install[@]}" pip >&2
  else
    need_python base
    say "Installing the Python packages of the group '$1'"
    python3 -m venv --clear --without-pip "$folder"
    "$(python_folder base)/bin/pip" --python "$folder" "${install[@]}" --group "$1" >&2
  fi
  touch "$folder/.complete"
}

# with_python GROUP COMMAND...: runs it with that group's programs on PATH, and the shared harness.
with_python() {
  need_python "$1"
  PATH=$(python_folder "$1")/bin:$PATH PYTHONPATH=$ROOT/tests/support "${@:2}"
}

# python_tests GROUP FOLDER
python_tests() { with_python "$1" python -m unittest discover -s "$2"; }
