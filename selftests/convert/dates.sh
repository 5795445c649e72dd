#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Dates in rawclock convert. The log starts at 2026-12-25 12:18:20.000000123 UTC.
# shellcheck disable=SC2086 # $wall and the like are several words
. selftests/convert/lib.sh

export TZ=UTC
wall='--from realtime --to raw'
tai='--from realtime --to tai'
berlin='CET-1CEST,M3.5.0,M10.5.0/3'

# Each row: what comes before the date, the date, and the same date 37 s later.
while IFS='|' read -r before date later; do
	case $date in
	*30[.,]25*) raw=10.249999877 ;;
	*) raw=9.999999877 ;;
	esac
	rows="$before@ a 1.5\n$before@ b\n"
	input=$(printf %s "$rows" | sed "s|@|$date|g")
	gives "$before$date" "$input" "$(printf %s "$rows" | sed "s/@/$raw/g")" $wall
	gives "and to tai" "$input" "$(printf %s "$rows" | sed "s|@|$later|g")" $tai
done <<'END'
|2026-12-25T12:18:30.250000Z|2026-12-25T12:19:07.250000Z
|2026-12-25t12:18:30z|2026-12-25t12:19:07z
|2026-12-25T13:18:30.25+01:00|2026-12-25T13:19:07.25+01:00
|2026-12-25T17:48:30+0530|2026-12-25T17:49:07+0530
|2026-12-25T04:18:30,25-08|2026-12-25T04:19:07,25-08
|2026-12-26T00:03:30+11:45|2026-12-26T00:04:07+11:45
|2026-12-25T12:18:30.250000000|2026-12-25T12:19:07.250000000
|20261225T121830.25Z|20261225T121907.25Z
|2026-359T12:18:30Z|2026-359T12:19:07Z
|2026-12-25 12:18:30,250|2026-12-25 12:19:07,250
|2026-12-25 13:18:30.25 +0100 CET|2026-12-25 13:19:07.25 +0100 CET
|2026-12-25 12:18:30.250 UTC|2026-12-25 12:19:07.250 UTC
|2026/12/25 12:18:30.250000|2026/12/25 12:19:07.250000
|26/12/25 12:18:30|26/12/25 12:19:07
|12/25/2026 12:18:30|12/25/2026 12:19:07
|25/12/2026 12:18:30|25/12/2026 12:19:07
|12/25/2026 1:18:30 PM +01:00|12/25/2026 1:19:07 PM +01:00
|2026/12/25 11:18:30 AM -01:00|2026/12/25 11:19:07 AM -01:00
|25.12.2026 12:18:30|25.12.2026 12:19:07
|25-Dec-2026 12:18:30.250|25-Dec-2026 12:19:07.250
|Dec 25, 2026 12:18:30 PM|Dec 25, 2026 12:19:07 PM
|Dec 25 12:18:30|Dec 25 12:19:07
|December 25 12:18:30.250000|December 25 12:19:07.250000
|Fri 2026-12-25 12:18:30 UTC|Fri 2026-12-25 12:19:07 UTC
|Fri Dec 25 12:18:30 UTC 2026|Fri Dec 25 12:19:07 UTC 2026
|Fri, 25 Dec 2026 12:18:30 GMT|Fri, 25 Dec 2026 12:19:07 GMT
|Fri Dec 25 2026 13:18:30 GMT+0100|Fri Dec 25 2026 13:19:07 GMT+0100
|12-25 12:18:30.250|12-25 12:19:07.250
|12:18:30.250|12:19:07.250
181   |12:18:30.250000|12:19:07.250000
181   |12:18:30|12:19:07
[|Fri Dec 25 12:18:30.250000 2026|Fri Dec 25 12:19:07.250000 2026
I|1225 12:18:30.250000|1225 12:19:07.250000
E|20261225 12:18:30.250000|20261225 12:19:07.250000
[rank3]:W|1225 12:18:30.250000|1225 12:19:07.250000
INFO |12-25 12:18:30|12-25 12:19:07
[INFO] [|2026-12-25 12:18:30,250|2026-12-25 12:19:07,250
<34>|Dec 25 12:18:30|Dec 25 12:19:07
<34>1 |2026-12-25T12:18:30.250Z|2026-12-25T12:19:07.250Z
web-1  : |2026-12-25T12:18:30.250Z|2026-12-25T12:19:07.250Z
1:M |25 Dec 2026 12:18:30.250|25 Dec 2026 12:19:07.250
10.0.0.1 - frank [|25/Dec/2026:07:18:30 -0500|25/Dec/2026:07:19:07 -0500
END

# What else a row may hold.
gives "only the first date counts" \
	'2026-12-25T12:18:30Z stdout F 2026-12-25 12:18:29 a\n' \
	'9.999999877 stdout F 2026-12-25 12:18:29 a\n' $wall
gives "a message that looks like perf's" 'I1225 12:18:30.250000 12 a.py:1] loss 20.500000: ok\n' \
	'I10.249999877 12 a.py:1] loss 20.500000: ok\n' $wall
gives "a message that starts like a zone" '2026-12-25 12:18:30 -12 GET\n2026-12-25 12:18:31 GET /\n' \
	'9.999999877 -12 GET\n10.999999877 GET /\n' $wall
gives "zones that vary within a minute" \
	'2026-12-25T12:18:30 a\n2026-12-25T12:18:31-00:01 b\n2026-12-25T12:18:32-00 c\n2026-12-25T12:18:33-00:02 d\n' \
	'9.999999877 a\n70.999999877 b\n11.999999877 c\n132.999999877 d\n' $wall
gives "colours" '\033[2m2026-12-25T12:18:30Z\033[0m a\n\033[32mINFO\033[0m \033[2m2026-12-25T12:18:31Z b\n' \
	'\033[2m9.999999877\033[0m a\n\033[32mINFO\033[0m \033[2m10.999999877 b\n' $wall
gives "Java's narrow space" 'Dec 25, 2026 1:18:30\0342\0200\0257PM +0100 a\n' '9.999999877 a\n' $wall
gives "the kernel's PM" '2026-12-25 11:18:30 PM: suspend\n' '9.999999877 PM: suspend\n' $wall --offset 3600
gives "labels that vary in length" \
	'::1 - - [25/Dec/2026:12:18:30 +0000] a\nfe80::1 - bob [25/Dec/2026:12:18:31 +0000] b\n' \
	'::1 - - [9.999999877] a\nfe80::1 - bob [10.999999877] b\n' $wall
gives "libraries with layouts of their own" \
	'2026-12-25 12:18:30,250 a\nW1225 12:18:31.000000 b\nINFO 12-25 12:18:32 c\n1798201113.5 d\n' \
	'10.249999877 a\nW10.999999877 b\nINFO 11.999999877 c\n13.499999877 d\n' $wall
strays='Traceback:\n  42 | x = 1\nValueError: 2026-12-25 12:18:31\n  2026-12-25 12:18:31 a row
 50%|##| 5/10 [00:00:05<00:00:05]\n2147483648 bytes\n'
copies "stray rows are copied" "2026-12-25 12:18:30 a\n$strays" "9.999999877 a\n$strays" $wall
refuses "another layout outside the log" '2026-12-25 12:18:30 a\n01/01/2019 00:00:00 b\n' 'in:2: .*outside the log' $wall
refuses "an unknown layout" '2026-12-25 12:18:30 a\n25 Dez 2026 12:18:31 b\n' 'in:2: .*--time-format' $wall
refuses "also before the first event" '25 Dez 2026 12:18:29 a\n2026-12-25 12:18:30 b\n' 'in:1: .*--time-format' $wall
gives "Abseil's first messages" 'E0000 00:00:1798201110.223456 12 a\n2026-12-25 12:18:31 b\n' \
	'E0000 00:00:10.223455877 12 a\n10.999999877 b\n' $wall
titles='Log file created at: 2026/12/25 12:18:21\n3 workers started\n'
copies "so are titles" "${titles}I1225 12:18:30.250000 a\n" "${titles}I10.249999877 a\n" $wall
gives "journalctl's notes" '-- Logs begin at Mon 2026-01-05 10:00:00 UTC. --\nDec 25 12:18:30 a\n' \
	'-- Logs begin at Mon 2026-01-05 10:00:00 UTC. --\n9.999999877 a\n' $wall
copies "a date above numbers is a title" 'Fri Dec 25 12:00:00 UTC 2026\n1798201110.5 a\n' \
	'Fri Dec 25 12:00:00 UTC 2026\n10.499999877 a\n' $wall
copies "a comma before a column" 'time,n,x\n2026-12-25 12:18:30,250,a\n' 'time,n,x\n9.999999877,250,a\n' $wall
gives "a comma before a short column" '2026-12-25 12:18:30,7\n2026-12-25 12:18:31,250\n' \
	'9.999999877,7\n10.999999877,250\n' $wall
refuses "a comma that may be either" '2026-12-25 12:18:30,250,a\n' 'in:1: .*--time-format or --field' $wall

# Writing.
gives "an offset adds the decimals that it needs" '2026-12-25 12:18:30 a\n2026-12-25 12:18:30,250 b\n' \
	'2026-12-25 12:19:07.000001 a\n2026-12-25 12:19:07,250001 b\n' $tai --offset 0.000001
gives "--precision" '2026-12-25T12:18:30.25Z a\n' '10.250 a\n' $wall --precision ms
gives "a date to ticks" '2026-12-25T12:18:30.25Z a\n' '20499999754 a\n' --from realtime --to cycles
gives "from tai" '2026-12-25T12:19:07Z a\n' '2026-12-25T12:18:30Z a\n' --from tai --to realtime
gives "a new year" 'Thu Dec 31 23:59:59 2026 a\n' 'Fri Jan  1 00:00:01 2027 a\n' \
	--from realtime --to realtime --offset 2
gives "a day that gains a digit" 'Mon Nov  9 23:59:59 2026 a\n' 'Tue Nov 10 00:00:01 2026 a\n' \
	--from realtime --to realtime --offset 2
gives "noon" 'Dec 25, 2026 11:59:59 AM a\n' 'Dec 25, 2026 12:00:01 PM a\n' \
	--from realtime --to realtime --offset 2
gives "before 1970" '1970-01-01T00:00:01Z a\n' '1969-12-31T23:59:59.500Z a\n' \
	--from realtime --to realtime --offset -1.5

# Years. An offset moves the log, as the input sees it, to New Year's Eve.
gives "the year comes from the log" 'Dec 31 23:59:59 a\nJan  1 00:00:01 b\n' \
	'8.999999877 a\n10.999999877 b\n' $wall --offset -560490
refuses "a day outside the log" 'Jun 14 15:16:01 a\n' 'in:1: .*outside the log.*see --zone' $wall
no_log() {
	printf '%s a\n' "$1" | "$rawclock" convert --from realtime --to realtime
}
tap_equal "with no log, a date needs no year" "$(no_log 'Dec 25 12:18:30' 2>&1)" 'Dec 25 12:18:30 a'
tap_refuses "with no log, a day is needed" 1 'has no day.*--log' no_log 12:18:30
tap_refuses "with no log, the order is ambiguous" 1 'order of day.*--time-format' no_log '01/02/2026 12:18:30'
refuses "a day that does not exist" '2026-02-30 12:18:30 a\n' 'in:1: .*is not a day' $wall
refuses "the end of an unknown layout" '25 Dez 2026 12:18:30 a\n' 'time-format' $wall
refuses "a day that looks like a pid" '261224 12:18:30 a\n' 'time-format' $wall
refuses "a date is not raw time" '2026-12-25T12:18:30Z a\n' 'in:1: .*is a date.*--from realtime'
refuses "nor is syslog's" 'Dec 25 12:18:30 a\n' 'in:1: .*is a date.*--from realtime'

# Zones. Summer time ended on 2026-10-25 at 01:00 UTC, which the offset makes raw 10.
TZ=$berlin
fall='--offset 5311110'
gives "a date with no zone is in TZ" '2026-12-25 13:18:30 a\n' '9.999999877 a\n' $wall
gives "and is written in TZ" '2026-12-25 13:18:30 a\n' '2026-12-25 13:19:07 a\n' $tai
gives "a zone overrules TZ" '2026-12-25 12:18:30Z a\n' '9.999999877 a\n' $wall
refuses "the hour that repeats" '2026-10-25 02:00:05 a\n' 'in:1: .*ambiguous.*--zone' $wall $fall
gives "its abbreviation settles it" '2026-10-25 02:59:55 CEST a\n2026-10-25 02:00:05 CET b\n' \
	'4.999999877 a\n14.999999877 b\n' $wall $fall
warns "--skip leaves it out" '2026-10-25 02:00:05 a\n  more\n2026-10-25 02:00:06 CET b\n' \
	'skipped 1 event .*line 1: .*ambiguous' $wall $fall --skip
tap_equal "with its sequel" "$tap_stdout" '15.999999877 b'
refuses "the hour that is skipped" '2026-03-29 02:30:00 a\n' 'in:1: .*never occurred' $wall
gives "writing across that hour" '2026-03-29 01:59:59 a\n' '2026-03-29 03:00:01 a\n' \
	--from realtime --to realtime --offset 2
refuses "another zone's abbreviation" 'Fri 2026-12-25 04:18:30 PST a\n' 'in:1: .*--zone' $wall
gives "--zone overrules TZ" '2026-12-25 17:48:30 a\n' '9.999999877 a\n' $wall --zone +05:30
gives "and the date is written in it" '2026-12-25 12:18:30 a\n' '2026-12-25 12:19:07 a\n' $tai --zone utc
gives "it gives an abbreviation its offset" 'Fri 2026-12-25 04:18:30 PST a\n' '9.999999877 a\n' $wall --zone -08:00
gives "but leaves an offset alone" '2026-12-25 12:18:30Z a\n' '9.999999877 a\n' $wall --zone -08:00
gives "it settles the hour that repeats" '2026-10-25 02:00:05 a\n' '14.999999877 a\n' $wall $fall --zone +01:00
refuses "it cannot stand for two zones" '2026-10-25 02:59:55 CEST a\n2026-10-25 02:00:05 CET b\n' \
	'in:2: .*another zone' $wall $fall --zone +02:00
for zone in CET UTC+1 1 ''; do
	says 2 "--zone '$zone'" '' 'zone takes UTC, or an offset' --zone "$zone"
done
TZ=UTC

# --time-format.
while IFS='|' read -r layout date later; do
	gives "$layout" "at x $date|a\n" 'at x 10.249999877|a\n' $wall --time-format "$layout"
	gives "and to tai" "$date|a\n" "$later|a\n" $tai --time-format "$layout"
done <<'END'
%Y%m%d-%H:%M:%S:%f|20261225-12:18:30:250|20261225-12:19:07:250
%y%m%d %H%M%S|261225 121830.25|261225 121907.25
%Y%m%d%H%M%S%f|20261225121830250|20261225121907250
%m.%d %T|12.25 12:18:30.25|12.25 12:19:07.25
%I:%M:%S.%f %p on %B %d, %Y|12:18:30.25 PM on December 25, 2026|12:19:07.25 PM on December 25, 2026
%F_%H.%M.%S.%f %z|2026-12-25_13.18.30.25 +0100|2026-12-25_13.19.07.25 +0100
%j %Y %T|359 2026 12:18:30.25|359 2026 12:19:07.25
END
TZ=$berlin
gives "a Z in the layout is UTC" '2026-12-25T12:18:30.25Z a\n' '10.249999877 a\n' $wall \
	--time-format %FT%T.%fZ
TZ=UTC
gives "it settles the comma" '2026-12-25 12:18:30,250,a\n' '10.249999877,a\n' $wall --time-format '%F %T,%f'
refuses "a layout that nothing fits" '2026-12-25 12:18:30 a\n' 'fit --time-format' $wall --time-format '%D %T'
gives "seconds that are not padded" '20261225-12:18:28:250|a\n20261225-12:19:5:250|b\n' \
	'20261225-12:18:29:250|a\n20261225-12:19:6:250|b\n' --from realtime --to realtime --offset 1 \
	--time-format '%Y%m%d-%H:%M:%S:%f'
gives "nor milliseconds" '12:18:28:250 a\n12:18:28:20 b\n' '12:19:05:250 a\n12:19:05:020 b\n' $tai --time-format %T:%f
refuses "unless they come first" '12:18:28:20 a\n12:18:28:250 b\n' 'in:2: .*one width' $tai --time-format %T:%f
says 2 "a layout with no seconds" '' 'needs hours, minutes and seconds' --time-format '%F %R'
says 2 "an unknown directive" '' 'unknown directive' --time-format '%T %Q'
says 2 "half of a day" '' 'both the month and the day' --time-format '%d %T'
tap_done
