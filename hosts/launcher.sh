#!/bin/sh
# Context Mode runs hooks here for its plugin: sh -c THIS NAME GUARD CAPTURE HOST. See launcher.ts.
while read -r hook event; do
	case $hook in
	guard) "$1" "$3" "$event" ;;
	capture) "$2" "$3" "$event" ;;
	*) false ;;
	esac || exit
	printf '\000'
done
