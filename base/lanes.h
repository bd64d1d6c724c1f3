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
	/* Two reads, from the start and to the end, which may overlap. */
	if (len > 8) {
		uint64_t first, last;
		memcpy(&first, at, 8);
		memcpy(&last, at + len - 8, 8);
		return (lanes)(lane_halves){first, last >> 8 * (LANES - len)};
	}
	if (len >= 4) {
		uint32_t first, last;
		memcpy(&first, at, 4);
		memcpy(&last, at + len - 4, 4);
		return (lanes)(lane_halves){first | (uint64_t)last << 8 * (len - 4), 0};
	}
	uint64_t few = 0;
	while (len--)
		few = few << 8 | (uint8_t)at[len];
	return (lanes)(lane_halves){few, 0};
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
	/* With `first` moved to the lowest signed number, it takes one comparison. */
	typedef int8_t signed_lanes __attribute__((vector_size(LANES)));
	return (lanes)((signed_lanes)(bytes + (uint8_t)(INT8_MIN - first)) <
	               (int8_t)(INT8_MIN + last - first + 1));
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
