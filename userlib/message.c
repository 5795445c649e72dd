// SPDX-License-Identifier: MIT
/* Errors and findings, in words. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "handle.h"
#include "message.h"

const char *rawclock_strerror(int error)
{
	switch (error < 0 ? 0U - error : 0U + error) {
	case ENOENT:
		return "no rawclock page";
	case ENODATA:
		return "too short to be a rawclock page";
	case EMEDIUMTYPE:
		return "not a rawclock page";
	case ESTALE:
		return "a saved copy of a page, not the live clock";
	case EPROTONOSUPPORT:
		return "the page has an incompatible version";
	case EDOM:
		return "the page holds absurd clock parameters";
	case ENODEV:
		return "the host's clock file cannot be reached";
	case EBUSY:
		return "the page is stuck in the middle of an update";
	case ETIME:
		return "the page's lease has ended, because 'rawclock serve' has stopped";
	case ENOLINK:
		return "the kernel's clock cannot be read now without the rawclock module";
	case EKEYREJECTED:
		return "another user owns the page or its folder, or may write the page, and so could set the clock";
	case EOPNOTSUPP:
		return "the page does not offer this, which needs a loaded and enabled rawclock module";
	default:
		return strerror(error < 0 ? (int)(0U - error) : error);
	}
}

const char *rawclock_reason_text(uint32_t reason)
{
	switch (reason) {
	case RAWCLOCK_REASON_NONE:
		return "none";
	case RAWCLOCK_REASON_COUNTER:
		return "userspace cannot read this clocksource";
	case RAWCLOCK_REASON_ENCRYPTED:
		return "the hypervisor's clock page is not mapped in an encrypted guest";
	case RAWCLOCK_REASON_NO_HYPERVISOR_PAGE:
		return "the hypervisor's clock page cannot be mapped";
	case RAWCLOCK_REASON_WRAP:
		return "the counter is close to wrapping";
	case RAWCLOCK_REASON_FAULT:
		return "the module found an inconsistency; see the kernel log";
	case RAWCLOCK_REASON_UNPROVEN:
		return "what 'rawclock serve' reads of the kernel's clock disagrees with the vDSO";
	case RAWCLOCK_REASON_EXPIRED:
		return rawclock_strerror(ETIME);
	default:
		return "unknown to this library, which is older than the module";
	}
}

static bool exists(const char *path)
{
	return !access(path, F_OK) || errno != ENOENT;
}

static bool is_standard(const char *path)
{
	return !path || !strcmp(path, RAWCLOCK_FS_PATH) ||
	       !strcmp(path, RAWCLOCK_DEV_PATH);
}

static const char *fix_for_missing(const char *path)
{
	if (!is_standard(path))
		return "check the path, or use the default, " RAWCLOCK_FS_PATH;
	if (exists("/sys/module/rawclock"))
		return "the module is loaded but not mounted here: on the host run 'mount -t rawclockfs none /run/rawclock', and bind that directory into a container";
	/* gVisor and a bare chroot show none of the host's modules. */
	if (exists("/sys/module/kernel"))
		return "the module is not loaded: run 'modprobe rawclock' on the host, or 'rawclock serve' to do without it";
	return "it is not mounted here: bind the host's /run/rawclock into this container, after 'modprobe rawclock' or 'rawclock serve' on the host";
}

static const char *fix_for(const char *path, int error)
{
	switch (error) {
	case ENOENT:
		return fix_for_missing(path);
	case EACCES:
		return "no permission: the page needs mode 0444, and a security policy must allow it";
	case EPERM:
	case ENXIO:
	case ENODEV:
		return "the device is refused here or has no module: load it, or bind the host's /run/rawclock instead";
	case ETIME:
		return "start 'rawclock serve' on the host again; its page cannot be used on another host, or after a reboot";
	case ENOLINK:
		return "'rawclock status' tells why";
	case EKEYREJECTED:
		return "serve it as root or as this user, in a folder of that user; a container needs it on a read-only mount";
	case EISDIR:
		return "name the file 'page' inside the mount";
	case ESTALE:
		return "use the live page; only RAWCLOCK_OPEN_SAVED accepts a copy";
	case EPROTONOSUPPORT:
		return "upgrade librawclock to the module's release";
	default:
		return NULL;
	}
}

static const char *default_path(int error)
{
	if (error == ENOENT)
		return RAWCLOCK_FS_PATH " or " RAWCLOCK_DEV_PATH;
	return exists(RAWCLOCK_FS_PATH) ? RAWCLOCK_FS_PATH : RAWCLOCK_DEV_PATH;
}

struct rawclock_diagnosis rawclock_diagnose(const char *path, int error)
{
	const char *env = path ? NULL : rawclock_env_path();

	if (error < 0)
		error = (int)(0U - error);
	if (env)
		path = env;
	return (struct rawclock_diagnosis){
		.path = path ? path : default_path(error),
		.origin = env ? " (from RAWCLOCK_PATH)" : "",
		.cause = rawclock_strerror(error),
		.fix = fix_for(path, error),
	};
}

char *rawclock_explain(const char *path, int error, char *buf, size_t size)
{
	int saved = errno;
	struct rawclock_diagnosis why = rawclock_diagnose(path, error);

	snprintf(buf, size, "%s%s: %s%s%s", why.path, why.origin, why.cause,
		 why.fix ? "; " : "", why.fix ? why.fix : "");
	errno = saved;
	return buf;
}
