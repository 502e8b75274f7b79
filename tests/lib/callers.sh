# shellcheck shell=bash
# A helper for the tests that run programs/callers.c or its like in another language.

# shares_are_true SOURCE succeeds if the broadcast is reached from the two lines of that program, in the ratio of their waits.
shares_are_true() {
	holds "def share(\$line): [.callers[] | select(any(.stack[]; .line == \$line and (.file | endswith(\"$1\")))) | .share] | add;
		site(\"MPI_Bcast\") | (share($(line_of "$1" "the short wait")) | near(0.25; 0.05)) and
			(share($(line_of "$1" "the long wait")) | near(0.75; 0.05))"
}
