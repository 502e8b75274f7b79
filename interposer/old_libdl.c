/* Stands in for libdl.so.2 when the interposer is linked, and is not installed.
 *
 * glibc 2.34 moved these functions into libc and gave them a new version, which a container with an
 * older glibc would refuse to load. Every glibc still has them under their first version. */
#ifdef __x86_64__
#define FIRST_VERSION "GLIBC_2.2.5"
#else
#define FIRST_VERSION "GLIBC_2.17"
#endif

#define STUB(name)                                                                                 \
	void stub_##name(void)                                                                     \
	{                                                                                          \
	}                                                                                          \
	__asm__(".symver stub_" #name ", " #name "@@" FIRST_VERSION);

STUB(dlclose)
STUB(dlerror)
STUB(dlopen)
STUB(dlsym)
