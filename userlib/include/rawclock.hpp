/* SPDX-License-Identifier: MIT */
/*
 * librawclock for C++11 and later: a handle that owns the open page, and the
 * host's clocks as std::chrono clocks. rawclock.h describes each call. Failures
 * throw rawclockxx::error.
 *
 * The namespace cannot be called rawclock, because that is the C handle's name.
 */
#ifndef RAWCLOCK_HPP
#define RAWCLOCK_HPP

#include <cerrno>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "rawclock.h"

namespace rawclockxx
{

/* code() is the C library's error number, and what() is its explanation. */
class error : public std::system_error
{
      public:
	error(int number, const char *why)
	    : std::system_error(number, std::generic_category()), why_(why)
	{
	}

	const char *what() const noexcept override
	{
		return why_.what();
	}

      private:
	std::runtime_error why_; /* a string that is copied without throwing */
};

/* A counter value, which only the line of the same generation converts. */
struct counter_value {
	uint64_t cycles;
	uint64_t generation;
};

/* An open page. It can be moved; after that, only assign to it or destroy it. */
class handle
{
      public:
	/* The arguments are those of rawclock_open(). */
	explicit handle(const char *path = nullptr, unsigned int flags = 0)
	    : clock_(rawclock_open(path, flags), rawclock_close)
	{
		char why[512];

		if (!clock_)
			throw error(errno, rawclock_explain(path, errno, why,
							    sizeof(why)));
	}

	/* For the C functions, such as rawclock_wait() and rawclock_log_write(). */
	const struct rawclock *get() const noexcept
	{
		return clock_.get();
	}

	std::chrono::nanoseconds
	now(enum rawclock_domain domain = RAWCLOCK_RAW) const
	{
		uint64_t ns;

		check(rawclock_gettime(get(), domain, &ns));
		return std::chrono::nanoseconds(static_cast<int64_t>(ns));
	}

	std::chrono::nanoseconds
	now_relaxed(enum rawclock_domain domain = RAWCLOCK_RAW) const
	{
		uint64_t ns;

		check(rawclock_gettime_relaxed(get(), domain, &ns));
		return std::chrono::nanoseconds(static_cast<int64_t>(ns));
	}

	counter_value counter() const
	{
		counter_value value;

		check(rawclock_counter(get(), &value.cycles,
				       &value.generation));
		return value;
	}

	counter_value counter_relaxed() const
	{
		counter_value value;

		check(rawclock_counter_relaxed(get(), &value.cycles,
					       &value.generation));
		return value;
	}

	rawclock_line line() const
	{
		rawclock_line copy;

		check(rawclock_line_get(get(), &copy));
		return copy;
	}

	rawclock_snapshot latest_snapshot() const
	{
		rawclock_snapshot copy;

		check(rawclock_snapshot_latest(get(), &copy));
		return copy;
	}

	/* Unless @its_line is null, it receives the line of the same generation. */
	rawclock_snapshot
	fresh_snapshot(rawclock_line *its_line = nullptr) const
	{
		rawclock_snapshot copy;

		check(rawclock_snapshot_fresh(get(), &copy, its_line));
		return copy;
	}

	enum rawclock_source source() const noexcept
	{
		return rawclock_source(get());
	}

      private:
	[[noreturn]] __attribute__((__noinline__, __cold__)) static void
	fail(int result)
	{
		throw error(-result, rawclock_strerror(result));
	}

	static void check(int result)
	{
		if (RAWCLOCK_RARELY(result))
			fail(result);
	}

	std::unique_ptr<struct rawclock, void (*)(struct rawclock *)> clock_;
};

/*
 * The handle of the clocks below, which is opened at its first use. It is never
 * closed, so that threads and destructors may read it while the program exits.
 */
inline const handle &shared_handle()
{
	static const handle *const shared = new handle();

	return *shared;
}

/* One of the host's clocks, for std::chrono. */
template <enum rawclock_domain Domain> struct basic_clock {
	using duration = std::chrono::nanoseconds;
	using rep = duration::rep;
	using period = duration::period;
	using time_point = std::chrono::time_point<basic_clock>;

	/* The other clocks can step back, if only by a little. */
	static constexpr bool is_steady = Domain == RAWCLOCK_RAW;

	static time_point now()
	{
		return time_point(shared_handle().now(Domain));
	}

	static time_point now_relaxed()
	{
		return time_point(shared_handle().now_relaxed(Domain));
	}
};

#if __cplusplus < 201703L
template <enum rawclock_domain Domain>
constexpr bool basic_clock<Domain>::is_steady;
#endif

using raw_clock = basic_clock<RAWCLOCK_RAW>;
using perf_clock = basic_clock<RAWCLOCK_PERF>;
using ftrace_clock = basic_clock<RAWCLOCK_FTRACE>;

} // namespace rawclockxx

#endif /* RAWCLOCK_HPP */
