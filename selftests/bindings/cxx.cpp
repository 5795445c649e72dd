// SPDX-License-Identifier: GPL-2.0-only
/* rawclock.hpp, on the files of pages.c and on the live page. Prints TAP. */
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include <rawclock.hpp>

using rawclockxx::handle;
using rawclockxx::raw_clock;
using std::chrono::nanoseconds;

static_assert(!std::is_copy_constructible<handle>::value, "one owner");
static_assert(std::is_nothrow_move_assignable<handle>::value, "movable");
static_assert(raw_clock::is_steady && !rawclockxx::perf_clock::is_steady,
	      "only raw is steady");
#if __cplusplus >= 202002L
static_assert(std::chrono::is_clock_v<raw_clock>);
#endif

static int count;

static void expect(const char *name, bool passed)
{
	std::cout << (passed ? "ok " : "not ok ") << ++count << ' ' << name
		  << '\n';
}

static std::string variable(const char *name)
{
	const char *value = std::getenv(name);

	return value ? value : "";
}

static handle open_file(const char *name,
			unsigned int flags = RAWCLOCK_OPEN_SAVED)
{
	return handle((variable("RAWCLOCK_TEST_PAGES") + "/" + name).c_str(),
		      flags);
}

template <typename Call>
static bool throws(int number, const char *words, Call call)
{
	try {
		call();
	} catch (const std::system_error &error) {
		return error.code() == static_cast<std::errc>(number) &&
		       std::strstr(error.what(), words);
	}
	return false;
}

static bool is_mapped(const char *name)
{
	std::ostringstream maps;

	maps << std::ifstream("/proc/self/maps").rdbuf();
	return maps.str().find(name) != std::string::npos;
}

static void test_files()
{
	const handle still = open_file("still"), stale = open_file("not-ready");
	const nanoseconds tai(7000 + RAWCLOCK_TAI * 1000000000000);
	handle first = open_file("dropped"), second = std::move(first);

	expect("the raw clock", still.now().count() == 7000 &&
					still.now_relaxed().count() == 7000);
	expect("another domain",
	       still.now(RAWCLOCK_TAI) == tai &&
		       still.now_relaxed(RAWCLOCK_TAI) == tai);
	expect("the counter", still.counter().cycles == 1020 &&
				      still.counter_relaxed().generation == 77);
	expect("the line and the snapshot",
	       still.line().mult == 200 && still.latest_snapshot().steps == 14);

	expect("a failed open is explained",
	       throws(ETIME, "start 'rawclock serve'",
		      [] { open_file("expired", 0); }));
	expect("a failed read throws",
	       throws(ESTALE, "saved copy", [&] { stale.now(); }) &&
		       throws(ESTALE, "saved copy", [&] { stale.counter(); }) &&
		       throws(ESTALE, "saved copy",
			      [&] { stale.fresh_snapshot(); }));

	expect("a move keeps the page",
	       is_mapped("/dropped") && second.now().count() == 7000);
	second = open_file("still");
	expect("the last owner closes it", !is_mapped("/dropped"));
}

template <typename Read> static bool is_bracketed(clockid_t id, Read read)
{
	auto kernel = [id] {
		timespec now{};

		clock_gettime(id, &now);
		return std::chrono::seconds(now.tv_sec) +
		       nanoseconds(now.tv_nsec);
	};

	for (int i = 0; i < 200; i++) {
		nanoseconds before = kernel(), ours = read();

		if (ours < before || ours > kernel())
			return false;
	}
	return true;
}

/* $RAWCLOCK_TEST_SOURCE names the source that the page should have. */
static void test_live()
{
	const char *const names[] = { "counter", "syscall", "alias", "system" };
	const std::string source = variable("RAWCLOCK_TEST_SOURCE");
	const clockid_t id = source == "alias" ? CLOCK_MONOTONIC :
						 CLOCK_MONOTONIC_RAW;
	const handle live(nullptr, RAWCLOCK_OPEN_FALLBACK);
	raw_clock::time_point deadline;

	expect("the source", source == names[live.source()]);
	expect("a read lies between the kernel's",
	       is_bracketed(id, [&] { return live.now(); }));
	if (source == "system") {
		expect("the chrono clock never falls back",
		       throws(ENOENT, "no rawclock page", raw_clock::now));
		return;
	}
	expect("the chrono clock lies between the kernel's reads",
	       is_bracketed(id, [] {
		       return raw_clock::now().time_since_epoch();
	       }));
	deadline = raw_clock::now() + std::chrono::milliseconds(2);
	std::this_thread::sleep_until(deadline);
	expect("the standard library sleeps by it",
	       raw_clock::now() >= deadline);
	if (source != "alias")
		expect("a fresh snapshot comes with its line",
		       is_bracketed(id, [&] {
			       rawclock_line line;
			       uint64_t cycles =
				       live.fresh_snapshot(&line).cycles;

			       return nanoseconds(
				       rawclock_line_to_ns(&line, cycles));
		       }));
}

int main()
{
	try {
		test_files();
		test_live();
	} catch (const std::exception &error) {
		expect(error.what(), false);
	}
	std::cout << "1.." << count << '\n';
}
