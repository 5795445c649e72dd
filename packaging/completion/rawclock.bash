# SPDX-License-Identifier: MIT
# Completion for bash. The verbs, options and formats come from --help.
# shellcheck shell=bash disable=SC2154 # _init_completion sets the variables

# _rawclock_list SED-SCRIPT [VERB]: what the script prints of that help.
_rawclock_list() {
	"${words[0]}" "${@:2}" --help 2>/dev/null | sed -nE "$1"
}

_rawclock_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$*" -- "$cur")
}

# Complete the command that run and record start. Fails if it has not begun.
_rawclock_command() {
	local i

	for ((i = 2; i <= cword; i++)); do
		case ${words[i]} in
		--)
			((i < cword)) || return 1
			_command_offset $((i + 1))
			return 0
			;;
		-o | --output | --folder | --max-size | --chrony | --ptp | --reference) ((i++)) ;;
		-*) ;;
		*)
			[[ $i -lt $cword || ${words[1]} == run ]] || return 1
			_command_offset $i
			return 0
			;;
		esac
	done
	return 1
}

_rawclock() {
	local cur prev words cword split
	local clocks='raw monotonic boottime realtime tai perf ftrace'

	_init_completion -s || return
	if ((cword == 1)); then
		_rawclock_offer "$(_rawclock_list 's/^  ([a-z]+)  .*/\1/p')" --help --version
		return
	fi
	[[ ${words[1]} == @(run|record) ]] && _rawclock_command && return

	case $prev in
	-c | --clock) _rawclock_offer "$clocks" ;;
	--from | --to)
		_rawclock_offer "$clocks" utc cycles x86-tsc go= nsys=
		[[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
		;;
	--format)
		_rawclock_offer "$(_rawclock_list '/^Formats/,/^$/s/^  ([a-z]+) .*/\1/p' "${words[1]}")"
		;;
	--unit) _rawclock_offer s ms us ns ;;
	--precision) _rawclock_offer ms us ns ;;
	--pid) _pids ;;
	--folder) _filedir -d ;;
	--field | --time-format | --zone | --same-host | --offset | --start | --end) ;;
	--rank | --step | -j | --jobs | --max-size | --chrony | --reference) ;;
	*)
		if [[ $cur == -* && $split == false ]]; then
			_rawclock_offer --help "$(_rawclock_list \
				's/^ {2,6}(-[a-z], )?(--[a-z-]+).*/\2/p' "${words[1]}")"
		else
			_filedir
		fi
		;;
	esac
}

complete -F _rawclock rawclock
