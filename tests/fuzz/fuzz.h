/*
 * What the fuzzing harnesses share. Each tests/fuzz/NAME_fuzz.c defines fuzz_one(), and has its
 * seeds in seeds/NAME.txt. See mk/fuzz.mk.
 *
 * While an input runs, the product is in a jail (jail.c): it sees only a scratch folder, and can
 * start no process.
 */
#pragma once

#include "base/json.h"
#include "store/body.h"

/* Tries one input. The arena is freed afterwards. */
void fuzz_one(struct arena *arena, struct text input);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
/* For a call that fills in `err`. */
#define SUCCEEDS(call, err) ((call) ? (void)0 : fuzz_fail(__FILE__, __LINE__, (err)->message))
_Noreturn void fuzz_fail(const char *file, int line, const char *what);

/* These judge by the standards, and use none of the product's code. */
bool fuzz_is_utf8(struct text text);
bool fuzz_is_json(struct text text);

/* A copy with nothing after it, so that reading past its end is seen. */
struct text fuzz_exact(struct arena *arena, struct text text);
/* Lets short inputs reach large limits: "@@" and two bytes repeat what is before them. */
struct text fuzz_stretch(struct arena *arena, struct text input);
/* Takes a piece off `rest`. Its size follows from `*seed`, which changes. */
struct text fuzz_piece(struct text *rest, uint64_t *seed);
/* The text of a body that is in memory. */
struct text fuzz_unpack(struct arena *arena, const struct body *body);

/* The one project, which is a plain folder. The scratch HOME holds it and the storage root. */
const struct project *fuzz_project(void);
/* Removes the storage root. */
void fuzz_forget(void);
/* Stores a small session in the project. */
void fuzz_fill_store(void);

/* For LLVMFuzzerCustomMutator(): changes a value in one line of JSON, and keeps it JSON. */
size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t most, unsigned seed);
#define FUZZ_JSON_LINES                                                                            \
	size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)     \
	{                                                                                          \
		return fuzz_mutate_json(data, size, most, seed);                                   \
	}

/* Declares `stand_in_NAME`, which the linker puts in the place of NAME, and `real_NAME`. */
#define REPLACE(name)                                                                              \
	extern __typeof__(name) stand_in_##name __asm__("__wrap_" #name);                          \
	extern __typeof__(name) real_##name __asm__("__real_" #name)

/* Confines the product to this folder. NULL lets libFuzzer get at its own files again. */
void jail_set(const char *folder);

/* libFuzzer's interface. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
