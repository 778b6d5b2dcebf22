#!/bin/sh
# Usage: run.sh JAVA_HOME [FOLDER]
#
# Builds the reproducer in FOLDER, by default this script's own, and runs it as the jtreg tags in its Main.java say.
# Exits 1 if the defect shows, 0 if it does not, and 2 if there is no verdict.
# TRIES is how often the program may run until the defect shows. CC names the C compiler.
tries=${TRIES:-1}

no_verdict() {
  printf 'No verdict: %s.\n' "$1" >&2
  exit 2
}

# Prints the text after each tag that starts with $1, on one line together with the lines that continue it.
tags() {
  awk -v start="$1" '
    { is_last = /\*\//; sub(/\*\/.*/, ""); sub(/^[ \t\/*]*/, ""); sub(/[ \t\r]*$/, "") }
    is_open && /^(@|$)/ { print text; is_open = 0 }
    is_open { text = text " " $0 }
    index($0, start) == 1 { text = substr($0, length(start) + 1); is_open = 1 }
    is_open && is_last { print text; is_open = 0 }
  ' "$folder/Main.java"
}

# Fills the current directory. A line `// maven: GROUP:ARTIFACT:VERSION...` names jars to download.
# shellcheck disable=SC2013,SC2046,SC2086
build() {
  path=.
  for artifact in $(sed -n 's|^// maven: ||p' "$folder/Main.java"); do
    mvn --batch-mode --quiet dependency:copy -Dartifact="$artifact" -DoutputDirectory=. || return
    path=.:$(echo ./*.jar | tr ' ' :)
  done
  "$jdk/bin/javac" -encoding UTF-8 -cp "$path" -processorpath "$path" -d . \
    $(tags '@compile ' | tr -s ' \t' '\n' | grep -v '\.java$') "$folder"/*.java || return
  for source in "$folder"/lib*.c; do
    [ -f "$source" ] || continue
    ${CC:-cc} -shared -fPIC -pthread -I"$jdk/include" -I"$jdk/include/linux" -I"$jdk/include/darwin" \
      -o "$(basename "$source" .c).$library_suffix" "$source" || return
  done
  tags '@run driver ' | while read -r driver; do
    "$jdk/bin/java" -cp "$path" $driver </dev/null || exit
  done
}

# Runs the program in the current directory, and sets `status`.
# shellcheck disable=SC2086
launch() {
  set -f
  # In the background, so that Ctrl-C reaches the trap at once.
  LD_LIBRARY_PATH=$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
    timeout -k 5 "$seconds" "$jdk/bin/java" -Djava.library.path="$PWD" -cp "$path" $words >output.txt 2>&1 &
  child=$!
  wait "$child" 2>/dev/null
  status=$?
  child=
  set +f
}

# Returns 0 if the last launch showed the defect, 1 if it did not, and 2 if there is no verdict. Sets `reason`.
judge() {
  if [ -n "$(find . -name 'hs_err_pid*.log' -o -name 'javacore.*.txt')" ]; then
    reason='the JVM crashed'
  elif grep -q '^wrong' output.txt; then
    reason='the program saw a wrong result'
  elif [ "$status" = 0 ]; then
    return 1
  elif grep -q -e '^Error occurred during initialization of ' -e 'processing of -javaagent failed' \
    -e '^Error: Could not create the Java' -e '^Error: .* main class' -e '^Error: Main method' \
    -e '^Error: missing .* JVM' -e '^Error: .* VM not supported' output.txt; then
    reason='the JVM did not start the program'
    return 2
  else
    reason="the exit code was $status"
    case $status in
      124) reason="the program did not end within $seconds s" ;;
      # Someone else has ended the JVM, with SIGHUP, SIGINT or SIGTERM.
      129 | 130 | 143) return 2 ;;
      *) [ "$status" = 1 ] || [ "$status" -gt 128 ] || return 2 ;;
    esac
  fi
}

case $# in 1 | 2) ;; *) no_verdict 'the usage is run.sh JAVA_HOME [FOLDER]' ;; esac
[ "$tries" -ge 1 ] 2>/dev/null || no_verdict 'TRIES must be a positive number'
unset CDPATH JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS IBM_JAVA_OPTIONS
# OpenJ9 would else write core files, whatever the limit, and a cache in the user's home.
export OPENJ9_JAVA_OPTIONS='-Xshareclasses:none -Xdump:none -Xdump:java:events=gpf+abort+traceassert'
[ -x "$1/bin/javac" ] || no_verdict "$1 is not a JDK"
jdk=$(cd -- "$1" && pwd)
folder=${2-$(dirname -- "$0")}
[ -f "$folder/Main.java" ] || no_verdict "$folder has no Main.java"
folder=$(cd -- "$folder" && pwd)
command -v timeout >/dev/null || no_verdict 'the program timeout is missing'
case $(uname) in Darwin) library_suffix=dylib ;; *) library_suffix=so ;; esac
export LC_ALL=C.UTF-8
# shellcheck disable=SC3045
ulimit -c 0

# The action's options, such as /native/timeout=30, and then the JVM's flags, the main class and its arguments.
action=$(tags '@run main/othervm' | head -n 1)
[ -n "$action" ] || no_verdict 'Main.java has no @run main/othervm tag'
words=${action#* }
seconds=$(echo "${action%% *}" | sed -n 's|.*/timeout=\([0-9]*\).*|\1|p')
seconds=${seconds:-120}

work=$(mktemp -d) || no_verdict 'there is no temporary directory'
work=$(cd -- "$work" && pwd)
child=
trap 'cd / && rm -rf "$work"' EXIT
trap '[ -z "$child" ] || { kill "$child"; wait "$child"; }; no_verdict interrupted' HUP INT TERM
{ mkdir "$work/build" && cd "$work/build" && build; } || no_verdict 'the reproducer could not be built'

try=0
while [ "$try" -lt "$tries" ]; do
  try=$((try + 1))
  # Each try gets a new copy, without the files that the last one wrote.
  { cd "$work" && rm -rf run && cp -R build run && cd run; } || no_verdict 'the build could not be copied'
  launch
  judge
  verdict=$?
  [ "$verdict" = 1 ] || break
done
# Unlike cat, awk ends an unfinished last line.
awk 1 output.txt
case $verdict in
  0)
    trap - EXIT
    printf 'In try %s, %s. The files are in %s\n' "$try" "$reason" "$work/run"
    echo 'The defect is there.'
    exit 1
    ;;
  1) echo 'The defect did not show.' ;;
  *) no_verdict "$reason" ;;
esac
