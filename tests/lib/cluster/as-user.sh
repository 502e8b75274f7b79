#!/bin/sh
# Runs a command as an ordinary user: if we are root, TEST_USER, by default nobody.
if [ "$(id -u)" = 0 ]; then
	name=${TEST_USER:-nobody}
	exec setpriv --reuid="$name" --regid="$(id -g "$name")" --clear-groups \
		env USER="$name" LOGNAME="$name" HOME="$PWD" "$@"
fi
exec "$@"
