/* How names are shortened for the pages. */
#include "reporter/util/format.h"

static void test_unqualified(void)
{
	static const struct {
		const char *name, *own, *scope;
	} cases[] = {
		{"main", "main", NULL},
		{"LAMMPS_NS::PairLJCut::compute", "compute", "PairLJCut"},
		{"work::heavy", "heavy", "work"},
		{"Foam::fvMatrix<Foam::Vector<double> >::solve", "solve", "fvMatrix"},
		{"void Foam::reduce<double, Foam::sumOp<double> >", "reduce", "Foam"},
		{"std::function<void (a::b)>::operator()", "operator()", "function"},
		{"Foam::Ostream::operator<<", "operator<<", "Ostream"},
		{"(anonymous namespace)::step", "step", "(anonymous namespace)"},
		{"<module>", "<module>", NULL},
		{"", "", NULL},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *scope = NULL;
		g_autofree char *own = format_unqualified(cases[i].name, &scope);

		g_assert_cmpstr(own, ==, cases[i].own);
		g_assert_cmpstr(scope, ==, cases[i].scope);
	}
}

static void assert_title(const char *name, const char *expected)
{
	g_autofree char *title = format_title(name);

	g_assert_cmpstr(title, ==, expected);
}

static void test_titles(void)
{
	assert_title("load_imbalance", "Load imbalance");
	assert_title("idle_cpus", "Idle CPUs");
	assert_title("io_bound", "IO bound");
	assert_title("outside_mpi", "Outside MPI");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/format/a-long-name-keeps-its-function-and-class", test_unqualified);
	g_test_add_func("/format/a-kind-becomes-words", test_titles);
	return g_test_run();
}
