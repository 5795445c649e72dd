// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/xattr.h>

#include "label.h"

#define ATTRIBUTE "security.selinux"
#define LABEL "system_u:object_r:container_ro_file_t:s0"

void label_for_containers(const char *path, struct report *report)
{
	char now[256] = "";

	/* Under SELinux every file has a label, even one that was just made. */
	if (getxattr(path, ATTRIBUTE, now, sizeof(now) - 1) <= 0)
		return;
	/* Keep what an operator or a runtime has chosen for containers. */
	if (strstr(now, ":container_file_t:") ||
	    strstr(now, ":container_ro_file_t:"))
		return;
	if (setxattr(path, ATTRIBUTE, LABEL, sizeof(LABEL), 0))
		report_warning(
			report,
			"%s: cannot set the SELinux label %s: %s; containers may be unable to read the page",
			path, LABEL, strerror(errno));
}
