# shellcheck shell=bash
# Checks that the ordinary and the production suite share.

# holds CONDITION succeeds if the condition is true of profile.json.
holds() {
	jq -e "
		def run: .runs[0];
		def sites(\$name): [run.sites[] | select(.name == \$name)];
		def site(\$name): sites(\$name) | if length == 1 then .[0] else error(\"not one site\") end;
		def function(\$name): run.functions[] | select(.name == \$name);
		def kinds: [.findings[].kind];
		def finding(\$kind): .findings[] | select(.kind == \$kind);
		def near(\$value; \$margin): . != null and (. - \$value | fabs) <= \$margin;
		$1" profile.json >/dev/null || {
		jq -c 'del(.runs[].sites[].cells)' profile.json | cut -c 1-4000 >&2
		return 1
	}
}

# line_of SOURCE TEXT prints the number of the one line of a test program that holds TEXT.
line_of() {
	test "$(grep -cF "$2" "$TESTS/programs/$1")" = 1 && grep -nF "$2" "$TESTS/programs/$1" | cut -d: -f1
}

# eventually COMMAND... retries for up to a minute, or for $wait_s seconds.
eventually() {
	local deadline=$((SECONDS + ${wait_s:-60}))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.2
	done
}

# guide_commands PAGE HEADING prints the commands under that heading of a page of the manual.
guide_commands() {
	sed -n "/^## $2/,/^## /p" "$TESTS/../docs/$1" | sed -n '/```sh/,/```$/{/```/!p}' | grep .
}
