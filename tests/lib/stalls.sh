# shellcheck shell=bash
# Helpers for the tests that run programs/stands_still.c, whose standard error is in the file err.

NOTICE='^mpi-profile: stall: no rank has made progress for'

notice_count_is() {
	test -e err && test "$(grep -c "$NOTICE" err)" = "$1"
}

# stamps copies its input, and touches the file "told" when a notice comes.
stamps() {
	local line
	while IFS= read -r line; do
		[[ $line != "mpi-profile: stall:"* ]] || touch told
		printf '%s\n' "$line"
	done
}

# was_told_in_time SECONDS succeeds if the one notice came between that time and twice that time after the pattern began.
was_told_in_time() {
	local delay_s
	delay_s=$(jq -n "$(stat -c %.3Y told) - $(stat -c %.3Y ready)") && echo "told after $delay_s s" >&2 &&
		notice_count_is 1 && satisfies ". >= $1 and . <= 2 * $1" <<<"$delay_s"
}

# Succeeds if profile.json, and the report in the file "report", say that a stall has ended the job.
says_why_it_ended() {
	holds 'run.stall_cancelled and run.stall_seconds > 0 and kinds[0] == "stuck" and (kinds | index("failed") | not)' &&
		grep "^The option cancel has ended it, after a stall" report
}

# drain_slowly reads the FIFO of the pattern one-write, at 4 KiB in 20 ms, in the background.
drain_slowly() {
	rm -f fifo && mkfifo -m 666 fifo && {
		python3 -c 'import os, time
fifo = os.open("fifo", os.O_RDONLY)
while os.read(fifo, 4096):
    time.sleep(0.02)' &
	}
}
