/* What any hook costs its host: this one takes its payload, and does nothing. */
#include <unistd.h>

int main(void)
{
	static char payload[1 << 16];
	ssize_t got;
	/* The input may stay open after the object. */
	do
		got = read(STDIN_FILENO, payload, sizeof(payload));
	while (got > 0 && payload[got - 1] != '}');
	return 0;
}
