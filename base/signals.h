/* Signals, for programs that wait on descriptors. Children inherit none of this. */
#pragma once

#include "base/error.h"

/*
 * Gives a descriptor on which each of these signals arrives as a byte, or -1. The list ends with 0.
 * Under nohup, a hangup stays ignored. Call it once.
 */
int signals_catch(const int *numbers, struct error *err);
/* Makes a signal do nothing, so that the call that raised it fails with an error. */
void signals_pass_over(int number);
