# `make rpm` defines our_version and slurm_version.
%{!?_unitdir: %global _unitdir /usr/lib/systemd/system}
# RHEL has libunwind only in EPEL. Without its headers, `sample` has no stacks.
%bcond_without libunwind

Name:           mpi-profile
Version:        %{our_version}
Release:        1.slurm%{slurm_version}%{?dist}
Summary:        MPI profiler for Slurm clusters
License:        MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  gcc gcc-c++ make python3
BuildRequires:  (slurm-devel or slurm-devel-ohpc)
BuildRequires:  pkgconfig(glib-2.0) pkgconfig(jansson) pkgconfig(libdw) pkgconfig(smartcols)
BuildRequires:  pkgconfig(zlib)
%if %{with libunwind}
BuildRequires:  pkgconfig(libunwind)
%endif
Requires:       findutils
Requires:       (slurm or slurm-ohpc)
Recommends:     libunwind

# The library is preloaded, and nothing may link against it.
%global __provides_exclude_from ^%{_libdir}/.*\\.so$

%description
With --mpi-profile, a Slurm job gets a report of where its MPI time went, and a
summary in accounting. Programs need no rebuild. Administrators can rank users
and programs by the core-hours that they lose.

Installing this package switches nothing on.

%prep
%autosetup

%build
%configure --with-slurm --with-systemdunitdir=%{_unitdir} --disable-silent-rules
%make_build

%install
%make_install
install -D -m 644 etc/mpi-profile.conf %{buildroot}%{_sysconfdir}/mpi-profile.conf

# No unit is enabled, stopped or restarted: unmounting the spool would lose running jobs' data.
%files
%license LICENSE
%doc CONTRIBUTING.md README.md docs
%config(noreplace) %{_sysconfdir}/mpi-profile.conf
%{_bindir}/mpi-profile
%{_libdir}/mpi-profile
%{_libdir}/slurm/spank_mpi_profile.so
%{_datadir}/mpi-profile
%{_datadir}/bash-completion/completions/mpi-profile
%{_mandir}/man?/*
%{_unitdir}/*
