/*
 * Lanes: sixteen bytes, which every processor of ours compares at once.
 *
 * A comparison gives a mask, whose lanes are 0 or 255. lanes_bits() makes a number of it, in which
 * __builtin_ctz() finds the first lane that is set.
 */
#pragma once

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define LANES 16
#define LANES_ALL 0xffffU

typedef uint8_t lanes __attribute__((vector_size(LANES)));
typedef uint64_t lane_halves __attribute__((vector_size(LANES)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first lane is the lowest byte");

/* Reads LANES bytes. */
static inline lanes lanes_at(const char *at)
{
	lanes bytes;
	memcpy(&bytes, at, LANES);
	return bytes;
}

/* Reads up to `len` bytes. The other lanes are 0. */
static inline lanes lanes_padded(const char *at, size_t len)
{
	if (len >= LANES)
		return lanes_at(at);
	uint64_t low = 0, high = 0;
	if (len >= sizeof(low))
		memcpy(&low, at, sizeof(low));
	for (size_t i = len; i > (len & sizeof(low)); i--)
		high = high << 8 | (uint8_t)at[i - 1];
	return (lanes)(len >= sizeof(low) ? (lane_halves){low, high} : (lane_halves){high, 0});
}

/* Each byte in the next lane, and 0 in the first. */
static inline lanes lanes_moved_on(lanes bytes)
{
	lane_halves halves = (lane_halves)bytes;
	return (lanes)(halves << 8 | (lane_halves){0, halves[0]} >> 56);
}

static inline lanes lanes_are(lanes bytes, char c)
{
	return (lanes)(bytes == (uint8_t)c);
}

static inline lanes lanes_within(lanes bytes, uint8_t first, uint8_t last)
{
	return (lanes)((lanes)(bytes - first) <= (uint8_t)(last - first));
}

static inline lanes lanes_alpha(lanes bytes)
{
	return lanes_within(bytes | 0x20, 'a', 'z');
}

static inline lanes lanes_alnum(lanes bytes)
{
	return lanes_alpha(bytes) | lanes_within(bytes, '0', '9');
}

/* A bit for each lane of a mask, the first one lowest. */
static inline unsigned lanes_bits(lanes mask)
{
#ifdef __SSE2__
	return (unsigned)_mm_movemask_epi8((__m128i)mask);
#else
	const uint64_t each_byte = UINT64_C(0x0101010101010101);
	uint64_t halves[2];
	mask &= (lanes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
	memcpy(halves, &mask, LANES);
	return (unsigned)(halves[0] * each_byte >> 56 | halves[1] * each_byte >> 56 << 8);
#endif
}

/* The number of the lane after the last that is set. One must be. */
static inline int lanes_past_last(unsigned bits)
{
	return 32 - __builtin_clz(bits);
}

/* The sum of the lanes, which must fit a byte. */
static inline unsigned lanes_sum(lanes counts)
{
	uint64_t halves[2];
	memcpy(halves, &counts, LANES);
	return (unsigned)((halves[0] + halves[1]) * UINT64_C(0x0101010101010101) >> 56);
}
