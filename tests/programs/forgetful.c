/* Succeeds if a variable of main's that was never set holds 0, but for the end that lies where the
 * C library has just been. */
int main(void)
{
	volatile long unset[256];

	for (int i = 0; i < 240; i++)
		/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch) */
		if (unset[i])
			return 1;
	return 0;
}
