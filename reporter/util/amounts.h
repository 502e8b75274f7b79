/* Helpers for dividing an amount, such as a time, so that no part of it is given away twice. */
#pragma once

#include <glib.h>

/* Takes up to WANTED from *AMOUNT, and returns what it has taken. */
static inline double take(double *amount, double wanted)
{
	double taken = CLAMP(wanted, 0, MAX(*amount, 0));

	*amount -= taken;
	return taken;
}

/* Takes up to WANTED from the first of AMOUNTS, what is still lacking from the next, and so on.
 * AMOUNTS ends with NULL. Returns what it has taken. */
static inline double take_in_turn(double *const amounts[], double wanted)
{
	double taken = 0;

	for (; *amounts; amounts++)
		taken += take(*amounts, wanted - taken);
	return taken;
}
