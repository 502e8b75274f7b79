# shellcheck shell=bash
# Sets the names of two variables of PRRTE, the launcher of Open MPI 5 and later. That of Open MPI 6
# has renamed them, and complains of the old names.

if [[ $(ompi_info --version 2>/dev/null) == *v[6-9].* ]]; then
	PRRTE_MAPPING=PRTE_MCA_mapby PRRTE_BINDING=PRTE_MCA_bindto
else
	PRRTE_MAPPING=PRTE_MCA_rmaps_default_mapping_policy PRRTE_BINDING=PRTE_MCA_hwloc_default_binding_policy
fi
