/*
 * The wording that gives a line its signs. To teach digests a new kind of failure:
 *
 * 1. Put the tool's real output in tests/logs/, and the lines that matter in CAUSES in
 *    tests/test_digest.py.
 * 2. Add a pattern to a row here. Use wording that many tools share.
 * 3. Run those tests, and `make quality QUALITY=digest DATA=DIR` if you have the public logs.
 *
 * Weights belong to signs, so a new pattern needs none. A new sign needs a row in weights.h, and
 * `make digest-weights DATA=DIR`, which needs numpy and scipy, then fits them all again.
 *
 * Each row has a sign, the patterns that may stand anywhere in a line, and those that must start
 * it, with | between them. A small letter matches either case, and a capital only itself. Lines
 * are matched without colours, time stamp and indentation, and with single spaces.
 *
 *	<  a word starts, and not inside a path, flag or name	#  a number
 *	>  a word ends, likewise				%  a number other than 0
 *	$  the line ends					\  the next byte as it is
 *
 * One that may stand anywhere starts with three plain bytes, after its < if it has one.
 */
#include "digest/patterns.h"

const struct pattern_row pattern_rows[] = {
	{SIGN_VERDICT,
         "<error:|Error:|error[|[error]|<error TS#|<error C#|<error CS#|<ERROR>|<ERR!|<FAIL>|"
         "<FAILED>|<FAILURE>|<FAILURES>|<ERRORS>|<SIGSEGV|<SIGABRT|<went wrong|"
         "<failure:|<failures:$|<failed:|<failed!|<fatal:|<fatal error|<FATAL>|<panic:|<panicked>|"
         "exception:|<exception in>|<traceback (|<caused by:|<segmentation fault|<assertion fail|"
         "<aborted!|Sanitizer:|<not ok #|✗|✘|✖|✕|❌|● |<CRITICAL>|...failed|<uncaught>|<unhandled>",
         "error>|E |** (|× |[-] |failed>|failure>"},
	{SIGN_CAUSE,
         "<no such>|<not found>|<cannot>|<can't>|<could not>|<couldn't>|<unable to>|<failed to>|"
         "<undefined>|<unresolved>|<undeclared>|<not defined>|<denied>|<refused>|<timed out>|"
         "<does not>|<doesn't>|<did not>|<unexpected>|<out of memory|<core dumped|<killed>|"
         "<no space left|<no rule to|<unrecognized>|<mismatch|<deadlock|<terminated>|<exceeded>|"
         "<multiple definition|<syntax error|<no module named|<no matching>|<no tests>|<not permitted>|"
         "<failed$|<failed.$|<is required|<not allowed>|<not installed>|<not supported>|"
         "<rejected>|<is not a>|<is not an>|<not a valid>|<unauthorized>|<forbidden>|<overflow>",
         ""},
	{SIGN_TROUBLE,
         "<error>|<errors>|Error>|<fail>|<fails>|<failed>|<failing>|<failure>|<failures>|"
         "exception>|<invalid>|<missing>|<timeout>|<abort|<crash|<illegal>|<problem>|<problems>|"
         "<issues>|<offenses>|<violation|<conflict>|<broken>|<wrong>|<incorrect|<must>|<bad>|"
         "<unknown>|<unsupported>|<unused>|<fatal>|<errored>",
         ""},
	{SIGN_COMPARED, "<expected>|<expect(|<actual>|<received:|<got:|<but got>|<but was>|<assert",
         "left:|right:|want:|diff>|@@ "},
	{SIGN_PLACE, "<line #", "#:# "},
	{SIGN_ITEM, "", "#) |#. "},
	{SIGN_FRAME, "<stacktrace|<stack trace|<backtrace:|<call stack",
         "at |from /|File \"|\\## |\\# /|\\# ./|#: 0x"},
	{SIGN_EXIT,
         "<exit code %|<exit code: %|<exit status %|<exit status: %|<exited with %|<exited %|"
         "<with code %|<with status %|<non-zero>|*** [|<build failed>|<build failure>",
         ""},
	{SIGN_CLEAN,
         "<exit code 0|<exit code: 0|<exit status 0|<exited with 0|<with code 0|<with status 0|"
         "<build success|<build succeeded|<passed in #",
         ""},
	{SIGN_SUMMARY,
         "<passed in #|<passed,|<passed;|<passing (|<tests run:|<test result:|<finished in>|"
         "<total>|<summary>|<done in #|<built in #|<packages in #|<tests,|<examples,",
         "ran #|tests:|# pass|finished>|successfully>"},
	{SIGN_PASS, "<PASS>|<PASSED>|✓|✔|√|... ok$|<SUCCESS>|<SKIP|<XFAIL| OK ]|=== RUN",
         "ok>|[+] |passed>"},
	{SIGN_WARNING, "warning>|<warn>|<deprecat", "W:"},
	{SIGN_CHORE,
         "<download|<installing>|<compiling>|<fetching>|<unpacking>|<building>|<resolving>|"
         "<extracting>|<cloning>|<setting up>|<INFO>|<DEBUG>|<checking>|<running>|<successfully>",
         "get:#|using |collecting |copying |creating "},
	{SIGN_COMMAND, "", "\\$ |++ "},
	{SIGN_SOURCE, "<echo \"|<expected = |\");$|) {$|:param ",
         "if (|} else|raise |throw |return |def "},
	{SIGN_ADVICE,
         "<re-run>|<rerun>|<for more info|<for details|<for more details|<run with>|<please>|"
         "<log of this",
         ""},
	{SIGN_LISTENS, "<listening on>|<listening at>|<listens on>|<listening:", ""},
	{SIGN_ADDRESS,
         "<listen|<serving>|<running on>|<running at>|<started on>|<started at>|<server on>|"
         "<server at>|<available on>|<available at>|<ready on>|<ready at>|<bound to>|<on port|"
         "<port=#|<port: #|<port\":|//localhost:|//127.0.0.1:|//0.0.0.0:|//[::",
         ""},
	{0},
};
