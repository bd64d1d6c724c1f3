/* Numbers in stored formats: little-endian, of a given width in bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline void bytes_put(char *at, size_t width, uint64_t value)
{
	for (size_t i = 0; i < width; i++)
		at[i] = (char)(value >> 8 * i);
}

static inline uint64_t bytes_get(const char *at, size_t width)
{
	uint64_t value = 0;
	for (size_t i = 0; i < width; i++)
		value |= (uint64_t)(unsigned char)at[i] << 8 * i;
	return value;
}
