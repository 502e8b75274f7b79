#!/bin/sh
# Runs a command as an ordinary user: nobody, if we are root.
if [ "$(id -u)" = 0 ]; then
	exec setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups \
		env USER=nobody LOGNAME=nobody HOME="$PWD" "$@"
fi
exec "$@"
