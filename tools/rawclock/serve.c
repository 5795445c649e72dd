// SPDX-License-Identifier: MIT
/* rawclock serve: publish the page without the module, until a signal. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/host.h"
#include "publisher/page-set.h"
#include "command.h"
#include "served.h"

#define READY "READY=1"

static const char help[] =
	"Usage: rawclock serve [--page FILE]\n"
	"Publish the host's clocks without the rawclock module, until interrupted.\n"
	"Run this on the host. It needs no privilege beyond writing FILE.\n"
	"\n"
	"  --page FILE   the page, best on a tmpfs; readers find it by RAWCLOCK_PATH\n"
	"                (default: $RAWCLOCK_PATH, else " RAWCLOCK_FS_PATH ")\n"
	"\n"
	"On this kernel, the POSIX clocks stay exact even if this ends. Sandboxes such\n"
	"as gVisor, and the perf and ftrace clocks, need it to keep running.\n";

static volatile sig_atomic_t stopping;

static void on_signal(int signal)
{
	stopping = 1;
}

static void catch_signals(void)
{
	signal(SIGINT, on_signal);
	signal(SIGTERM, on_signal);
	/* Leave SIGHUP ignored under nohup. */
	if (signal(SIGHUP, on_signal) == SIG_IGN)
		signal(SIGHUP, SIG_IGN);
	/* Losing the reader of our messages is no reason to stop the clock. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

static void announce(const struct page_file *file)
{
	const struct rawclock_page_line *line = &file->page->line;

	if (line->reason)
		cli_warn(
			"publishing %s on clocksource %s, with no time for sandboxes: %s",
			file->path, line->name,
			rawclock_reason_text(line->reason));
	else
		cli_warn("publishing %s on clocksource %s", file->path,
			 line->name);
}

/* Tell systemd, if it has started us, that containers may start now. */
static void notify_ready(void)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *path = getenv("NOTIFY_SOCKET");
	size_t length = path ? strlen(path) : 0;
	int fd;

	if (!length || length > sizeof(address.sun_path))
		return;
	memcpy(address.sun_path, path, length);
	if (*path == '@')
		address.sun_path[0] = '\0';
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return;
	sendto(fd, READY, strlen(READY), 0, (struct sockaddr *)&address,
	       offsetof(struct sockaddr_un, sun_path) + length);
	close(fd);
}

static int keep_publishing(struct publisher *publisher, struct page_set *set,
			   struct report *report)
{
	const struct page_file *file = set->files;
	const struct rawclock_page_line *line = &file->page->line;
	uint64_t announced = 0;

	while (!stopping) {
		if (publisher_poll(publisher) == RAWCLOCK_REASON_FAULT)
			return report_error(report,
					    "%s gives no more times: %s",
					    file->path,
					    publisher->writer.fault);
		if (line->generation != announced)
			announce(file);
		announced = line->generation;
		if (page_set_tend(set, publisher, report))
			return -1;
		publisher_wait(publisher);
	}
	return 0;
}

static int serve(struct publisher *publisher, const char *path,
		 struct report *report)
{
	static struct page_set set;
	struct page_file *file = set.files;
	uint8_t id[16];
	int err;

	/* The page's id is the boot's, so that it outlasts a restart. */
	if (!host_boot_id(id))
		return report_error(report, "cannot read " BOOT_ID_PATH);
	if (page_file_open(file, path, report))
		return -1;
	set.path = path;
	set.count = 1;
	perf_probe_open(&publisher->perf);
	publisher_adopt(publisher, file->page, id);
	publisher_poll(publisher);
	err = page_file_reveal(file, report);
	if (!err) {
		notify_ready();
		/* This can take long, so the other clocks do not wait for it. */
		ftrace_probe_open(&publisher->ftrace);
		err = keep_publishing(publisher, &set, report);
	}
	page_set_close(&set);
	return err;
}

int verb_serve(int argc, char **argv)
{
	static const struct option options[] = { { "page", 1, 0, 'p' }, {} };
	static struct publisher publisher;
	static struct report report = { .warn = cli_print_warning };
	const char *path = secure_getenv("RAWCLOCK_PATH");
	int err;

	if (!path || !*path)
		path = RAWCLOCK_FS_PATH;
	while (cli_option(argc, argv, "", options, help) != -1)
		path = optarg;
	if (optind < argc)
		return cli_usage("unexpected argument '%s'", argv[optind]);
	if (!*path)
		return cli_usage("--page needs the name of a file");

	cli_hold_standard_streams();
	catch_signals();
	if (publisher_open(&publisher, RAWCLOCK_POLL_MS, &report))
		return cli_fail_report(&report);
	err = serve(&publisher, path, &report);
	publisher_close(&publisher);
	return err ? cli_fail_report(&report) : EXIT_SUCCESS;
}
