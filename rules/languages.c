#include "rules/languages.h"

static const struct spawn_calls table[] = {
	{"python", CODE_HASH_COMMENTS | CODE_TRIPLE_QUOTES, .module = "subprocess",
         .common = "run call",
         .calls = {[FORM_ANY] = "Popen check_call check_output create_subprocess_exec spawn",
                   [FORM_SCRIPT] = "system popen getoutput getstatusoutput create_subprocess_shell",
                   [FORM_NAMED] =
                           "execl execle execlp execlpe execv execve execvp execvpe posix_spawn "
                           "posix_spawnp"}},
	{"javascript typescript", CODE_SLASH_COMMENTS | CODE_BACKTICK_STRINGS,
         .module = "child_process", .common = "exec execAsync execPromise",
         .calls = {[FORM_ANY] = "execFile execFileSync spawn spawnSync execa execaSync Command",
                   [FORM_SCRIPT] = "execSync execaCommand"}},
	{"ruby", CODE_HASH_COMMENTS | CODE_BACKTICK_COMMANDS | CODE_PERCENT_QUOTES,
         .bare_calls = true,
         .calls =
                 {[FORM_ANY] =
                          "system exec spawn popen popen2 popen2e popen3 capture2 capture2e capture3"}},
	{"go", CODE_SLASH_COMMENTS | CODE_CHARACTERS | CODE_BACKTICK_STRINGS,
         .calls = {[FORM_ANY] = "Command",
                   [FORM_NAMED] = "Exec ForkExec StartProcess",
                   [FORM_SECOND] = "CommandContext"}},
	{"rust", CODE_SLASH_COMMENTS | CODE_CHARACTERS, .calls = {[FORM_CHAINED] = "Command"}},
	{"php", CODE_SLASH_COMMENTS | CODE_HASH_COMMENTS | CODE_BACKTICK_COMMANDS,
         .calls = {[FORM_ANY] = "proc_open pcntl_exec",
                   [FORM_SCRIPT] = "system exec shell_exec passthru popen"}},
	{"perl", CODE_HASH_COMMENTS | CODE_BACKTICK_COMMANDS | CODE_Q_QUOTES, .bare_calls = true,
         .calls = {[FORM_ANY] = "system exec readpipe"}},
	{"r", CODE_HASH_COMMENTS,
         .calls = {[FORM_SCRIPT] = "system shell pipe", [FORM_JOINED] = "system2"}},
	{"elixir", CODE_HASH_COMMENTS | CODE_TRIPLE_QUOTES | CODE_SIGILS, .bare_calls = true,
         .calls = {[FORM_ANY] = "cmd", [FORM_SCRIPT] = "shell"}},
	{"csharp", CODE_SLASH_COMMENTS | CODE_CHARACTERS | CODE_TRIPLE_QUOTES,
         .calls = {[FORM_JOINED] = "Start ProcessStartInfo FileName"}},
	{"c", CODE_SLASH_COMMENTS | CODE_CHARACTERS,
         .calls = {[FORM_SCRIPT] = "system popen",
                   [FORM_NAMED] = "execl execle execlp execv execve execvp execvpe",
                   [FORM_SECOND] = "posix_spawn posix_spawnp"}},
};

const struct spawn_calls *spawn_calls_of(const char *language)
{
	for (size_t i = 0; i < COUNT(table); i++)
		if (text_is_among(text_of(language), table[i].languages))
			return &table[i];
	return NULL;
}
