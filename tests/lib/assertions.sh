# shellcheck shell=bash
# The checks that the ordinary and the production suite share. Each is written so that it fails when
# there is nothing to check: a missing file, empty output or an empty list never passes.

# Definitions for the conditions below. jq's own `all` is true of an empty list, and its `<` is true
# of null, which is what a missing field gives. So `all` is replaced, and `below` stands in for `<`.
JQ_STRICT='
	def all(items; condition): [items | condition] | length > 0 and map(select(. != true)) == [];
	def all(condition): all(.[]; condition);
	def all: all(.[]; .);
	def below($limit): type == "number" and . < $limit;
	def near($value; $margin): type == "number" and (. - $value | fabs) <= $margin;'

# satisfies CONDITION [JQ-OPTION...] succeeds if standard input is one JSON document, and the jq
# expression CONDITION gives at least one result for it, and every result is true. `jq -e` is not
# enough: it looks only at the last result, and in jq 1.6 it succeeds on empty input.
satisfies() {
	local verdict
	verdict=$(jq -n "$JQ_STRICT ${jq_shorthands:-} [inputs] | length == 1 and all(.[0]; $1)" "${@:2}") &&
		[[ $verdict == true ]] && return
	echo "this does not hold: $1" >&2
	return 1
}

# holds CONDITION is `satisfies` for profile.json, with shorthands for the parts of its first run.
# If it fails, it prints the start of the profile.
holds() {
	local jq_shorthands='
		def run: .runs[0];
		def sites($name): [run.sites[] | select(.name == $name)];
		def site($name): sites($name) | if length == 1 then .[0] else error("not one site") end;
		def function($name): run.functions[] | select(.name == $name);
		def kinds: [.findings[].kind];
		def finding($kind): .findings[] | select(.kind == $kind);'
	satisfies "$1" <profile.json && return
	jq -c 'del(.runs[].sites[].cells)' profile.json | cut -c 1-4000 >&2
	return 1
}

# lacks FILE GREP-ARGUMENT... succeeds if FILE has some content, and grep finds no line in it.
lacks() {
	local status=0
	[[ -s $1 ]] || echo "$1 is missing or empty" >&2
	[[ -s $1 ]] && { grep "${@:2}" "$1" >&2 || status=$?; }
	((status == 1))
}

# prints_nothing COMMAND... succeeds if the command succeeds and has no output.
prints_nothing() {
	local output
	output=$("$@") && [[ -z $output ]]
}

# is_denied COMMAND... succeeds if the command fails for lack of permission.
is_denied() {
	local said
	! said=$("$@" 2>&1) && grep -E 'Permission denied|Operation not permitted' <<<"$said"
}

# The next two replace sharness's functions, which accept a missing file, and a command that could
# not be started or that timeout(1) had to end.
test_must_be_empty() {
	[[ -f $1 && ! -s $1 ]] && return
	echo "$1 is missing, or is not empty:" >&2
	cat "$1" >&2
	return 1
}

test_must_fail() {
	local status=0
	"$@" || status=$?
	((status > 0 && status < 124 || status > 192)) && return
	echo "test_must_fail: the status was $status: $*" >&2
	return 1
}

# line_of SOURCE TEXT prints the number of the one line of a test program that holds TEXT. Callers
# put the result into patterns, where an empty one would match, so a failure prints a word instead.
line_of() {
	if [[ $(grep -cF "$2" "$TESTS/programs/$1") != 1 ]]; then
		echo no_such_line
		return 1
	fi
	grep -nF "$2" "$TESTS/programs/$1" | cut -d: -f1
}

# eventually COMMAND... polls until the command succeeds, for up to a minute or $wait_s seconds. It
# is for awaiting a state that must come, never for repeating an action that may fail.
eventually() {
	local deadline=$((SECONDS + ${wait_s:-60}))
	until "$@"; do
		if ((SECONDS >= deadline)); then
			echo "gave up waiting for: $*" >&2
			return 1
		fi
		sleep 0.2
	done
}

# guide_commands PAGE HEADING prints the commands under that heading of a page of the manual. It
# fails if there are none.
guide_commands() {
	sed -n "/^## $2/,/^## /p" "$TESTS/../docs/$1" | sed -n '/```sh/,/```$/{/```/!p}' | grep .
}
