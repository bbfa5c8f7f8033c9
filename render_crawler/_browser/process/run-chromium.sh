# Runs a browser with our standard input and output as its CDP pipe, and removes its profile when it has ended.
# A browser ends when that pipe closes, so this also cleans up after a crawl that was killed.
#
# Usage: sh run-chromium.sh PROFILE EXECUTABLE [FLAG...]

profile=$1
shift
ulimit -n "$(ulimit -H -n)" 2>/dev/null
"$@" --user-data-dir="$profile" --remote-debugging-pipe 3<&0 4>&1 </dev/null >/dev/null
rm -rf "$profile"
