# shellcheck shell=bash
# Completion for mpi-profile. It takes the commands and options from --help.

# Prints the values that the option $1 can take, or nothing if they are not known.
_mpi_profile_values() {
	case $1 in
	--by) echo user account program partition size week day ;;
	--kind) echo complete partial gpu unrated nompi unprofiled all ;;
	--opts) echo cancel depth=4 paused regions report sample stall=10min trace ;;
	-u | --user) compgen -u ;;
	--group) compgen -g ;;
	-r | --partition) sinfo --noheader --format=%R ;;
	esac 2>/dev/null
}

# Prints the candidates for the word being completed. $3 is the word before it.
_mpi_profile_words() {
	local program=$1 word=$2 option=$3 command=${COMP_WORDS[1]}
	if ((COMP_CWORD == 1)); then
		"$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'
	elif [[ $word == -* ]]; then
		"$program" "$command" --help | sed -n 's/^  \(-., \)\?\(--[a-z0-9-]*=\?\).*/\2/p'
	elif [[ $option == -* && -n $(_mpi_profile_values "$option") ]]; then
		_mpi_profile_values "$option"
	elif [[ $command == top ]]; then
		squeue --noheader --me --states=running --format=%A
	fi 2>/dev/null
}

_mpi_profile() {
	local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
	# bash splits --by=user into three words.
	if [[ $word == = ]]; then
		word=
	elif [[ $option == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	mapfile -t COMPREPLY < <(compgen -W "$(_mpi_profile_words "$1" "$word" "$option")" -- "$word")
	[[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null || :
}

complete -o default -F _mpi_profile mpi-profile
