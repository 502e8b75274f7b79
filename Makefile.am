# One Makefile for the whole tree; each directory lists its own files in Makemodule.am.

LIBRARY_NAME = libmpi-profile.so

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) \
	-DINSTALLED_CONFIG='"$(sysconfdir)/mpi-profile.conf"' \
	-DINSTALLED_LIBRARY='"$(pkglibdir)/$(LIBRARY_NAME)"' \
	-DINSTALLED_PLUGIN='"$(plugindir)/spank_mpi_profile.so"' \
	-DINSTALLED_REPORTER='"$(bindir)/mpi-profile"'
# Callbacks must take arguments that they have no use for.
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-unused-parameter $(WERROR)

ARFLAGS = cr

BUILT_SOURCES =
CLEANFILES = $(TEMPLATED)
EXTRA_DIST = CONTRIBUTING.md LICENSE README.md demo.sh docs $(TEMPLATED:=.in)
TEMPLATED = $(man_MANS) $(pkgdata_DATA) $(pkgdata_SCRIPTS) $(systemdunit_DATA)
man_MANS =

include common/Makemodule.am
include etc/Makemodule.am
include interposer/Makemodule.am
include reporter/Makemodule.am
include spank-plugin/Makemodule.am
include tests/Makemodule.am

$(TEMPLATED): %: %.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SED) \
		-e 's|@VERSION[@]|$(VERSION)|g' -e 's|@sysconfdir[@]|$(sysconfdir)|g' \
		-e 's|@bindir[@]|$(bindir)|g' -e 's|@pkglibdir[@]|$(pkglibdir)|g' \
		-e 's|@plugindir[@]|$(plugindir)|g' -e 's|@pkgdatadir[@]|$(pkgdatadir)|g' $< >$@
