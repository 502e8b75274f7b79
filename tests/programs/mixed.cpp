// With mixed.F90: C++ starts MPI, and both languages broadcast, one from within the other.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

extern "C" void fortran_step();

namespace physics
{
template <typename Value> class Field
{
	Value value;

      public:
	__attribute__((noinline)) bool share(int root)
	{
		return MPI_Bcast(&value, sizeof(value), MPI_BYTE, root, MPI_COMM_WORLD) !=
		       MPI_SUCCESS;
	}
};
} // namespace physics

extern "C" void cxx_step()
{
	physics::Field<double> field{};

	field.share(0);
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	for (int i = 0; i < 3; i++)
		fortran_step();
	return MPI_Finalize();
}
