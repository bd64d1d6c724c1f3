/*
 * Logarithm and exponential to four digits or better. Loading libm for them would cost a hook
 * more than all its other work; the two functions used here are in libc.
 */
#pragma once

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define LN_2 0.69314718F

/* As frexpf(), with no call for a normal number above 0. */
static inline float approximate_split(float x, int *exponent)
{
	if (!(x >= FLT_MIN && x <= FLT_MAX))
		return frexpf(x, exponent);
	uint32_t bits;
	memcpy(&bits, &x, sizeof(bits));
	*exponent = (int)(bits >> 23) - 126;
	bits = (bits & 0x7fffff) | 126 << 23;
	memcpy(&x, &bits, sizeof(x));
	return x;
}

/* For x > 0. */
static inline float approximate_log(float x)
{
	int exponent;
	float fraction = approximate_split(x, &exponent);
	float z = (fraction - 1) / (fraction + 1);
	float square = z * z;
	return (float)exponent * LN_2 +
	       2 * z * (1 + square * (1.0F / 3 + square * (1.0F / 5 + square / 7)));
}

static inline float approximate_exp(float x)
{
	const float most = 80;
	x = x < -most ? -most : x > most ? most : x;
	int exponent = (int)(x / LN_2 + (x < 0 ? -0.5F : 0.5F));
	float r = x - (float)exponent * LN_2;
	return ldexpf(1 + r * (1 + r / 2 * (1 + r / 3 * (1 + r / 4 * (1 + r / 5)))), exponent);
}
