/* Succeeds if an uninitialised array in main() holds zeros, as it does in a fresh process. A
 * library whose constructor leaves data on the stack would change what such a program does. The end
 * of the array, which the C library's own start has used, is not looked at. */
int main(void)
{
	volatile long unset[256];

	for (int i = 0; i < 240; i++)
		/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch) */
		if (unset[i])
			return 1;
	return 0;
}
