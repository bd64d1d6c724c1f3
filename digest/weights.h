/*
 * The features of a line: name, a guess at its weight, and the weight in use.
 * bench/digest_fit.py rewrites the last. The first rows are the signs, in their order.
 */
FEATURE(VERDICT, 1.0, 0.60)
FEATURE(CAUSE, 0.7, 0.54)
FEATURE(TROUBLE, 0.3, 0.09)
FEATURE(COMPARED, 0.7, 0.70)
FEATURE(PLACE, 0.7, 1.22)
FEATURE(ITEM, 0.7, 0.66)
FEATURE(FRAME, -0.3, -0.10)
FEATURE(TALLY, 0.0, -0.03)
FEATURE(EXIT, -0.3, -0.37)
FEATURE(CLEAN, -1.0, -1.01)
FEATURE(SUMMARY, -0.3, -0.33)
FEATURE(PASS, -1.5, -1.49)
FEATURE(WARNING, -0.5, -0.44)
FEATURE(CHORE, -1.0, -1.02)
FEATURE(COMMAND, -1.0, -1.01)
FEATURE(SOURCE, 0.0, 0.00)
FEATURE(ADVICE, -0.7, -0.72)
FEATURE(RED, 0.5, 0.24)
/* its own heat */
FEATURE(HEAT, 1.0, 0.64)
/* its heat, times the share of its words that no hot line above has */
FEATURE(NOVEL, 0.5, 0.40)
/* heat in the few lines above */
FEATURE(JUST_AFTER, 1.0, 0.80)
/* heat further above */
FEATURE(AFTER, 1.0, 0.90)
/* heat in the few lines below */
FEATURE(JUST_BEFORE, 1.0, 0.87)
/* heat further below */
FEATURE(BEFORE, 0.5, 0.56)
/* heat above, in its paragraph or of the line it is indented under */
FEATURE(IN_BLOCK, 1.0, 1.10)
/* the share of passes and chores around it */
FEATURE(ROUTINE, -1.5, -1.42)
/* the share of places and items around it */
FEATURE(PLACES, 0.5, 0.65)
/* log of the lines that follow */
FEATURE(FROM_END, -0.4, -0.65)
/* log of all heat above */
FEATURE(HEAT_ABOVE, -0.2, -0.39)
/* log of all heat below */
FEATURE(HEAT_BELOW, -0.2, 0.24)
/* nearness of a bad exit or a tally below */
FEATURE(TO_BAD_END, 1.0, 1.27)
/* the next exit or tally is clean */
FEATURE(ENDS_WELL, -1.0, -1.00)
/* the last bad exit is above it */
FEATURE(AFTERMATH, -1.0, -1.12)
/* log of the lines of its shape */
FEATURE(ALIKE, -0.3, 0.21)
/* log of those above it */
FEATURE(NTH_ALIKE, -0.4, -0.10)
/* log of the lines that start as it does */
FEATURE(SAME_START, -0.2, -0.14)
/* log of those above it */
FEATURE(NTH_START, 0.0, -0.09)
/* log of the lines above it in its block */
FEATURE(DEPTH, -0.2, -0.05)
FEATURE(INDENTED, 0.0, 0.15)
/* log of its bytes */
FEATURE(LENGTH, 0.1, 0.13)
/* it has no letters */
FEATURE(WORDLESS, -0.5, -0.43)
