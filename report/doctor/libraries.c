/* The libraries that single features load on first use, and that a machine may lack. */
#include "report/doctor/doctor.h"

#include "base/library.h"
#include "build.h"

static const struct {
	const char *feature;
	const char *soname;
} needs[] = {
	{"fetching URLs", CURL_SONAME},
	{"reading HTML", GUMBO_SONAME},
	{"dashboard", MICROHTTPD_SONAME},
};

void doctor_check_libraries(struct doctor *doctor)
{
	size_t installed = 0;
	for (size_t i = 0; i < COUNT(needs); i++) {
		struct error err;
		if (library_is_installed(needs[i].soname, &err))
			installed++;
		else
			doctor_note(doctor, CHECK_WARN, needs[i].feature, "%s", err.message);
	}
	if (installed == COUNT(needs))
		doctor_note(doctor, CHECK_OK, "libraries", "all are installed");
}
