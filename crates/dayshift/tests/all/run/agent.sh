# shellcheck shell=sh
# An agent that runs the script which a test has left for its TODO. N counts its starts on that TODO.

ID=$DAYSHIFT_TODO
echo >> "$HOME/$ID.starts"
N=$(($(wc -l < "$HOME/$ID.starts")))
cat > "$HOME/$ID.$N.prompt"

# Changes a file of its own.
work() { echo "$ID" > "$ID.txt"; }

mark() { touch "$HOME/$1"; }

await() { until [ -e "$HOME/$1" ]; do sleep 0.02; done; }

# Waits until it is ended.
hang() {
  echo $$ > "$HOME/$ID.pid"
  mark "$ID.hangs"
  await never
}

# Calls a command on its TODO.
tell() {
  verb=$1
  shift
  dayshift todo "$verb" "$ID" --lease "$DAYSHIFT_LEASE" "$@"
}

# Ends as an agent at a usage limit does, with a reset so many seconds from now.
limit() {
  echo $(($(date +%s) + $1)) | tee "$HOME/reset"
  exit 75
}

commit() { git add -A && git -c user.name=Agent -c user.email=agent@example.com commit -qm "$1"; }

# shellcheck source=/dev/null
. "$HOME/$ID.sh"
