#!/usr/bin/env bash
# Checks that a program of the manual prints the expected values, and that its page shows them too.
# The values of a line are the numbers after its colon.
# Usage: check_output.sh PROGRAM PAGE VALUE...
set -euo pipefail
program=$1 page=$2 expected=${*:3}

# compare WHAT: reads the output. Five printed digits can be off by a relative 5e-5.
compare() {
  LC_ALL=C awk -v what="$1" -v expected="$expected" '
    BEGIN { count = split(expected, wanted) }
    {
      print
      sub(/^[^:]*:/, "")
      for (i = 1; i <= NF; ++i) {
        value = wanted[++seen]
        if ($i !~ /^[0-9]/ || ($i - value) ^ 2 > (1e-4 * value) ^ 2) {
          print "FAILED: " what " has " $i " in place of " value
          failed = 1
        }
      }
    }
    END {
      if (seen != count) print "FAILED: " what " has " seen + 0 " values in place of " count
      exit failed || seen != count
    }'
}

"$program" | compare "the program's output"
awk '/^```/ { shown = /^```text/; next } shown' "$page" | compare "the page"
