/* Included before a C program. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *FILE_PATH;
char *FILE_CONTENT;
size_t FILE_SIZE;

__attribute__((constructor)) static void context_mode_begin(void)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	if (!getenv("FILE_CONTENT_FROM"))
		return;
	FILE_PATH = getenv("FILE_PATH");
	FILE *file = fopen(getenv("FILE_CONTENT_FROM"), "rb");
	long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
	if (size < 0 || !(FILE_CONTENT = calloc(size + 1, 1))) {
		perror(FILE_PATH);
		exit(1);
	}
	rewind(file);
	FILE_SIZE = fread(FILE_CONTENT, 1, size, file);
	fclose(file);
}
