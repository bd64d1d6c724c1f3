#!/bin/sh
# Looks after a child of base/child.c: keeper GROUP SCRATCH_FOLDER.
# Standard input is a pipe from the child's parent, and descriptor 3 is the
# child's output. If input ends with no order, the parent was killed.
PATH=/usr/bin:/bin:$PATH
if read -r _; then
	cat <&3
else
	kill -s KILL -- "-$1"
fi
[ -z "$2" ] || rm -rf -- "$2"
