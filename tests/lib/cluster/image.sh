# shellcheck shell=bash
# For the tests of containers.

# fill_image PROGRAM gives the directory "image" a shell and that program, and nothing of ours.
fill_image() {
	local program
	mkdir -p image/{bin,etc,dev,proc,sys,tmp,home,mnt/{0,1}} &&
		chmod 1777 image/tmp &&
		touch image/etc/{passwd,group,hosts,localtime,resolv.conf} &&
		cp /bin/sh "$1" image/bin &&
		for program in image/bin/*; do
			ldd "$program" | grep -o '/[^ ]*\.so[^ ]*'
		done | xargs cp --parents -t image
}

# follow_recipe WORD IMAGE runs 3 barriers on one rank, by the line of the manual that has WORD.
follow_recipe() {
	batch "image='$2' program='/bin/barriers 3'
		$(guide_commands admin/operating.md Containers | sed -n "1p; /$1/p")" --mpi-profile -n1
}
