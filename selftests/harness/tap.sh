# SPDX-License-Identifier: GPL-2.0-only
# TAP for shell tests, on the host and in a guest's busybox. Source this file.
# shellcheck shell=sh disable=SC2034 # the tests read the variables

tap_count=0
tap_failed=0

# tap_diag TEXT...: print TEXT as comments.
tap_diag() {
	printf '%s\n' "$@" | sed 's/^/# /'
}

# tap_pass NAME
tap_pass() {
	tap_count=$((tap_count + 1))
	printf 'ok %d %s\n' "$tap_count" "$1"
}

# tap_fail NAME [DETAIL...]
tap_fail() {
	tap_count=$((tap_count + 1))
	tap_failed=$((tap_failed + 1))
	printf 'not ok %d %s\n' "$tap_count" "$1"
	shift
	[ $# = 0 ] || tap_diag "$@"
}

# tap_skip NAME REASON
tap_skip() {
	tap_pass "$1 # SKIP $2"
}

# tap_skip_all REASON: end a suite that has not begun.
tap_skip_all() {
	echo "1..0 # SKIP $1"
	exit 0
}

# tap_guest_only: start with this if a script loads modules or changes clocks.
tap_guest_only() {
	grep -qsw rawclock.guest /proc/cmdline && return
	echo "Bail out! $0 changes the machine, so it runs only in a test guest"
	exit 1
}

# tap_run COMMAND...: run COMMAND in a subshell, and set tap_status, tap_stdout
# and tap_stderr.
tap_run() {
	tap_file=$(mktemp)
	tap_status=0
	tap_stdout=$("$@" 2>"$tap_file") || tap_status=$?
	tap_stderr=$(cat "$tap_file")
	rm -f "$tap_file"
}

# tap_check NAME COMMAND...: pass if COMMAND, run in this shell, succeeds.
# Its output shows only if it fails.
tap_check() {
	set -- "$(mktemp)" "$@"
	if tap_after_two "$@" >"$1" 2>&1; then
		tap_pass "$2"
	else
		tap_fail "$2" "exit status $?: $(shift 2 && echo "$*")"
		sed 's/^/# /' "$1"
	fi
	rm -f "$1"
}

tap_after_two() {
	shift 2
	"$@"
}

# tap_equal NAME GOT EXPECTED
tap_equal() {
	if [ "$2" = "$3" ]; then
		tap_pass "$1"
	else
		tap_fail "$1" "got:      $2" "expected: $3"
	fi
}

# tap_match NAME TEXT REGEX: pass if a line of TEXT matches the extended REGEX.
tap_match() {
	if printf '%s\n' "$2" | grep -E -e "$3" >/dev/null; then
		tap_pass "$1"
	else
		tap_fail "$1" "got:      $2" "expected: /$3/"
	fi
}

# tap_refuses NAME STATUS REGEX COMMAND...: pass if COMMAND exits with STATUS
# and its standard error matches REGEX.
tap_refuses() {
	tap_name=$1 tap_expected=$2 tap_regex=$3
	shift 3
	tap_run "$@"
	if [ "$tap_status" = "$tap_expected" ]; then
		tap_match "$tap_name" "$tap_stderr" "$tap_regex"
	else
		tap_fail "$tap_name" \
			"exit status $tap_status, not $tap_expected: $*" "$tap_stderr"
	fi
}

# tap_merge PREFIX COMMAND...: adopt the results of COMMAND, which prints TAP.
# A broken plan, or an exit status that no result explains, is one more failure.
# Sets tap_totals to COMMAND's "PASSED FAILED SKIPPED".
tap_merge() {
	tap_prefix=$1 tap_totals=$(mktemp)
	shift
	tap_with_status "$@" | tap_renumber "$tap_prefix" "$tap_totals"
	# shellcheck disable=SC2046 # three numbers
	set -- "$tap_totals" $(cat "$tap_totals")
	rm -f "$1"
	tap_totals="$2 $3 $4"
	tap_count=$((tap_count + $2 + $3 + $4))
	tap_failed=$((tap_failed + $3))
}

tap_with_status() {
	tap_status=0
	("$@") 2>&1 || tap_status=$?
	printf '\ntap-exit-status %d\n' "$tap_status"
}

# In the shell and not in awk, because mawk holds its input back. It runs in a
# pipeline, so its variables are its own.
tap_renumber() {
	tap_first=$tap_count tap_failed=0 tap_skipped=0 tap_plan='' tap_why=''
	while IFS= read -r tap_line; do
		case $tap_line in
		ok | "ok "* | "not ok" | "not ok "*) tap_adopt "$1" "$tap_line" ;;
		1..[0-9]*) tap_plan=${tap_line#1..} ;;
		"Bail out!"*) tap_why=$tap_line ;;
		"tap-exit-status "*)
			# A stray background process may never close the pipe.
			tap_status=${tap_line#* }
			break
			;;
		"" | "TAP version "*) ;;
		*) printf '# %s\n' "${tap_line#"# "}" ;;
		esac
	done
	tap_conclude "$1" $((tap_count - tap_first))
	echo $((tap_count - tap_first - tap_failed - tap_skipped)) \
		"$tap_failed" "$tap_skipped" >"$2"
}

tap_adopt() {
	tap_name=${2#*ok}
	tap_name=${tap_name# }
	tap_name=${tap_name#"${tap_name%%[!0-9]*}"}
	tap_name=${tap_name# }
	case $2 in
	not*) tap_fail "$1: ${tap_name#- }" ;;
	*"# "[Ss][Kk][Ii][Pp]*)
		tap_pass "$1: ${tap_name#- }"
		tap_skipped=$((tap_skipped + 1))
		;;
	*) tap_pass "$1: ${tap_name#- }" ;;
	esac
}

tap_conclude() {
	# 4 is how a kselftest says that it skipped.
	[ "$tap_status" != 4 ] || [ "$tap_skipped" = 0 ] || tap_status=0
	case $2:$tap_status:$tap_plan in
	0:[04]:0" # "[Ss][Kk][Ii][Pp]" "?*)
		tap_skip "$1" "${tap_plan#0 # ???? }"
		tap_skipped=1
		return
		;;
	esac

	if [ -n "$tap_why" ]; then
		tap_fail "$1: $tap_why"
	elif [ -z "$tap_plan" ]; then
		tap_fail "$1: no plan, exit status $tap_status"
	elif [ "${tap_plan%% *}" != "$2" ] || [ "$2" = 0 ]; then
		tap_fail "$1: planned $tap_plan, ran $2, exit status $tap_status"
	elif [ "$tap_status" != 0 ] && [ "$tap_failed" = 0 ]; then
		tap_fail "$1: exit status $tap_status"
	fi
}

# tap_done: print the plan and exit, with 1 if a test failed.
tap_done() {
	echo "1..$tap_count"
	exit $((tap_failed > 0))
}
