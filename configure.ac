AC_PREREQ([2.69])
AC_INIT([mpi-profile], [0.1.0])
AC_CONFIG_SRCDIR([common/rank_file.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_SED

# Intel's Skylake and its kin decode a jump anew each time if it touches a 32-byte boundary.
AC_MSG_CHECKING([whether the assembler can keep jumps off 32-byte boundaries])
kept_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Wa,-mbranches-within-32B-boundaries"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM()],
		  [AC_SUBST([JUMP_CFLAGS], [-Wa,-mbranches-within-32B-boundaries]) AC_MSG_RESULT([yes])],
		  [AC_MSG_RESULT([no])])
CFLAGS=$kept_CFLAGS

# Missing packages are gathered, so that one run names them all.
missing=
dnl NEED(WHAT, DEBIAN-PACKAGE, RPM-PACKAGE)
AC_DEFUN([NEED], [missing="$missing
  $1: install $2 (Debian, Ubuntu) or $3 (RHEL, Fedora)"])

AM_PATH_PYTHON([3.6], [], [NEED([Python 3.6, to generate the wrappers], [python3], [python3])])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([install pkgconf, then run autoreconf again])])
AC_PATH_TOOL([PKG_CONFIG], [pkg-config])
AS_IF([test -z "$PKG_CONFIG"],
      [AC_MSG_ERROR([pkg-config is missing: install pkgconf (Debian, Ubuntu) or pkgconf-pkg-config (RHEL, Fedora)])])
PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.56], [], [NEED([GLib 2.56], [libglib2.0-dev], [glib2-devel])])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [], [NEED([Jansson 2.11], [libjansson-dev], [jansson-devel])])
PKG_CHECK_MODULES([ZLIB], [zlib], [], [NEED([zlib], [zlib1g-dev], [zlib-devel])])
PKG_CHECK_MODULES([LIBDW], [libdw libelf], [], [NEED([libdw], [libdw-dev], [elfutils-devel])])
PKG_CHECK_MODULES([SMARTCOLS], [smartcols], [], [NEED([libsmartcols], [libsmartcols-dev], [libsmartcols-devel])])
AC_CHECK_LIB([stdc++], [__cxa_demangle], [AC_SUBST([DEMANGLE_LIBS], [-lstdc++])],
	     [NEED([the C++ demangler], [g++], [gcc-c++])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these are missing:$missing])])

AC_ARG_WITH([slurm],
	    [AS_HELP_STRING([--with-slurm@<:@=PREFIX@:>@],
			    [build the plugin and accounting support @<:@default: if Slurm's headers are found@:>@])],
	    [], [with_slurm=check])
AS_CASE([$with_slurm], [yes|no|check], [],
	[SLURM_CPPFLAGS="-isystem $with_slurm/include"
	 for dir in "$with_slurm/lib64" "$with_slurm/lib"; do
		AS_IF([test -e "$dir/libslurm.so"], [SLURM_LIBS="-L$dir -Wl,-rpath,$dir"])
	 done])
have_slurm=no
AS_IF([test "$with_slurm" != no],
      [saved_CPPFLAGS=$CPPFLAGS
       CPPFLAGS="$CPPFLAGS $SLURM_CPPFLAGS"
       AC_CHECK_HEADER([slurm/spank.h],
		       [AC_CHECK_LIB([slurm], [slurmdb_job_modify], [have_slurm=yes], [], [$SLURM_LIBS])])
       CPPFLAGS=$saved_CPPFLAGS])
slurm_advice="install libslurm-dev (Debian, Ubuntu) or slurm-devel (RHEL, Fedora), or give --with-slurm=PREFIX"
AS_CASE([$have_slurm,$with_slurm], [yes,*|no,no|no,check], [],
	[AC_MSG_ERROR([Slurm's headers or library are missing: $slurm_advice])])
# systemd's units and Slurm's MailProg have no PATH to a Slurm in /opt.
AS_CASE([$with_slurm], [yes|no|check], [slurm_path=$PATH], [slurm_path=$with_slurm/bin])
AC_PATH_PROG([SCONTROL], [scontrol], [/usr/bin/scontrol], [$slurm_path])
AC_SUBST([SLURM_BIN_DIR], [`AS_DIRNAME(["$SCONTROL"])`])
AC_SUBST([SLURM_CPPFLAGS])
AC_SUBST([SLURM_LIBS], ["$SLURM_LIBS -lslurm"])
AM_CONDITIONAL([HAVE_SLURM], [test $have_slurm = yes])

AC_ARG_WITH([plugindir],
	    [AS_HELP_STRING([--with-plugindir=DIR], [where the plugin goes @<:@LIBDIR/slurm@:>@])],
	    [], [with_plugindir='${libdir}/slurm'])
AC_SUBST([plugindir], [$with_plugindir])

AC_ARG_WITH([systemdunitdir],
	    [AS_HELP_STRING([--with-systemdunitdir=DIR], [where the systemd units go @<:@PREFIX/lib/systemd/system@:>@])],
	    [], [with_systemdunitdir='${prefix}/lib/systemd/system'])
AC_SUBST([systemdunitdir], [$with_systemdunitdir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_HEADERS([build-config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test $have_slurm = no],
      [AC_MSG_NOTICE([Building without Slurm: no plugin, and no summaries in accounting.])
       AC_MSG_NOTICE([The interposer and "mpi-profile run" are built. For the rest, $slurm_advice.])])
